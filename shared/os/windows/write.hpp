// The calls behind shared/os/write.hpp, on Windows.
#pragma once

#include <string>

#include "shared/os/clock.hpp"
#include "shared/os/system.hpp"
#include "shared/os/windows/access.hpp"

namespace rch::os {
namespace detail {

// A file that anyone has open cannot be replaced or removed.
inline bool was_held() { return was_not_shared() || ::GetLastError() == ERROR_ACCESS_DENIED; }

inline bool make_folder(const std::string& folder, unsigned mode) {
  SECURITY_ATTRIBUTES access = access_for(mode);
  if (::CreateDirectoryW(native(folder).c_str(), &access) != 0) {
    return true;
  }
  if (const DWORD failure = ::GetLastError(); failure == ERROR_ACCESS_DENIED) {
    ::SetLastError(exists(folder) ? ERROR_ALREADY_EXISTS : failure);  // As it says of a drive's root.
  }
  return false;
}

inline Descriptor open_to_write(const std::string& file, Opening opening, unsigned mode) {
  SECURITY_ATTRIBUTES access = access_for(mode);
  const DWORD rights =
      opening == Opening::append ? FILE_APPEND_DATA | FILE_READ_ATTRIBUTES : GENERIC_READ | GENERIC_WRITE;
  Descriptor fd = patiently(was_not_shared, [&] {
    return descriptor_for(::CreateFileW(native(file).c_str(), rights, k_share_all, &access,
                                        opening == Opening::fresh ? CREATE_NEW : OPEN_ALWAYS, k_link_itself, nullptr));
  });
  if (fd && is_link(handle_of(fd.get()))) {
    fd = Descriptor();
    ::SetLastError(ERROR_CANT_ACCESS_FILE);
  }
  return fd;
}

inline uint64_t size_after_append(const Descriptor& fd) { return info_of(fd).value_or(FileInfo()).size; }

// A mode here says only whether a file is read-only. `replace` gives it the rest.
inline void take_mode(const Descriptor& fd, const FileInfo& like) {
  if ((like.mode & 0200U) == 0) {
    FILE_BASIC_INFO change{.FileAttributes = FILE_ATTRIBUTE_READONLY};
    ::SetFileInformationByHandle(handle_of(fd.get()), FileBasicInfo, &change, sizeof change);
  }
}

inline bool sync(const Descriptor& fd) { return ::FlushFileBuffers(handle_of(fd.get())) != 0; }

// A running program can be renamed, but neither replaced nor removed. It goes where Windows clears up, else beside.
// Gives its new path, if it was moved.
inline std::string set_running_program_aside(const std::string& file) {
  if (!file.ends_with(path::k_program_suffix) || !exists(file) || is_writable(file)) {
    return {};
  }
  const std::string name = format("{}.{}-{}.old", path::name(file), ::GetCurrentProcessId(), wall_clock().count());
  for (const std::string& folder : {default_temporary_folder(), std::string(path::parent(file))}) {
    if (std::string aside = path::join(folder, name);
        ::MoveFileExW(native(file).c_str(), native(aside).c_str(), 0) != 0) {
      return aside;
    }
  }
  return {};
}

// NTFS can replace a file under a reader who allows it, as ours do. MoveFileEx does not ask for that.
inline bool move_under_readers(const std::string& from, const std::string& to) {
  constexpr auto k_rename_with_flags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);  // FileRenameInfoEx
  constexpr DWORD k_replace_as_posix = 3;  // FILE_RENAME_FLAG_REPLACE_IF_EXISTS and _POSIX_SEMANTICS
  struct Request {
    DWORD flags = k_replace_as_posix;
    HANDLE folder = nullptr;
    DWORD name_bytes = 0;
    std::array<wchar_t, path::k_longest> name{};
  } request;
  request.name_bytes = static_cast<DWORD>(sizeof(wchar_t) * native(to).copy(request.name.data(), request.name.size()));
  const DWORD failure = ::GetLastError();
  const Descriptor fd = open_existing(from, DELETE, k_link_itself);
  const bool moved =
      fd && request.name.back() == L'\0' &&
      ::SetFileInformationByHandle(handle_of(fd.get()), k_rename_with_flags, &request, sizeof request) != 0;
  ::SetLastError(failure);
  return moved;
}

inline Status move(const std::string& from, const std::string& to, DWORD flags) {
  const std::string aside = set_running_program_aside(to);
  const auto call = [&] {
    return ::MoveFileExW(native(from).c_str(), native(to).c_str(), MOVEFILE_REPLACE_EXISTING | flags) != 0 ||
           (was_held() && move_under_readers(from, to));
  };
  Status moved = patiently(was_held, call) ? Status() : last_error(to);
  if (!moved && !aside.empty()) {
    ::MoveFileExW(native(aside).c_str(), native(to).c_str(), 0);
  }
  return moved;
}

inline void set_attribute(const std::string& file, DWORD attribute, bool is_on) {
  if (const DWORD before = ::GetFileAttributesW(native(file).c_str()); before != INVALID_FILE_ATTRIBUTES) {
    ::SetFileAttributesW(native(file).c_str(), is_on ? before | attribute : before & ~attribute);
  }
}

}  // namespace detail

// Bytes go out as they are, but a console takes UTF-16.
inline bool write_all(int fd, std::string_view bytes) {
  HANDLE handle = detail::handle_of(fd);
  DWORD written = 0;
  if (DWORD mode = 0; fd <= k_errors && ::GetConsoleMode(handle, &mode) != 0) {
    const std::wstring text = detail::wide(bytes);
    return ::WriteConsoleW(handle, text.data(), detail::portion(text.size()), &written, nullptr) != 0;
  }
  for (; !bytes.empty(); bytes.remove_prefix(written)) {
    if (::WriteFile(handle, bytes.data(), detail::portion(bytes.size()), &written, nullptr) == 0) {
      return false;
    }
  }
  return true;
}

inline void set_permissions(const std::string& file, unsigned mode) {
  detail::set_attribute(file, FILE_ATTRIBUTE_READONLY, (mode & 0200U) == 0);
}

inline void set_modified(const std::string& file, Seconds time) {
  FILE_BASIC_INFO change{};
  change.LastWriteTime.QuadPart = detail::k_unix_epoch + (time * 10'000'000);
  if (const Descriptor fd = detail::open_existing(file, FILE_WRITE_ATTRIBUTES)) {
    ::SetFileInformationByHandle(detail::handle_of(fd.get()), FileBasicInfo, &change, sizeof change);
  }
}

class TighterUmask {
 public:
  explicit TighterUmask(unsigned bits) : before_(detail::denied_bits.fetch_or(bits)) {}
  TighterUmask(const TighterUmask&) = delete;
  TighterUmask& operator=(const TighterUmask&) = delete;
  ~TighterUmask() { detail::denied_bits = before_; }

 private:
  unsigned before_;
};

inline bool remove_empty_folder(const std::string& folder) {
  return ::RemoveDirectoryW(detail::native(folder).c_str()) != 0;
}

// As elsewhere, it removes a read-only file, and a link to a folder.
inline Status remove_file(const std::string& file) {
  const FileInfo found = link_info(file).value_or(FileInfo());
  if (found.is_link() && remove_empty_folder(file)) {
    return {};
  }
  if (found.is_file() && (found.mode & 0200U) == 0) {
    set_permissions(file, 0600);
  }
  detail::set_running_program_aside(file);
  const auto call = [&] { return ::DeleteFileW(detail::native(file).c_str()) != 0; };
  return detail::patiently(detail::was_held, call) || detail::was_absent() ? Status() : last_error(file);
}

inline Status rename(const std::string& from, const std::string& to) { return detail::move(from, to, 0); }

inline Status replace(const std::string& from, const std::string& to) {
  detail::copy_access(detail::native(to), detail::native(from));
  if (const DWORD had = ::GetFileAttributesW(detail::native(to).c_str()); had != INVALID_FILE_ATTRIBUTES) {
    detail::set_attribute(from, FILE_ATTRIBUTE_HIDDEN, (had & FILE_ATTRIBUTE_HIDDEN) != 0);
  }
  return os::rename(from, to);
}

inline Status rename_synced(const std::string& from, const std::string& to) {
  return detail::move(from, to, MOVEFILE_WRITE_THROUGH);
}
inline Status rename_unsynced(const std::string& from, const std::string& to) { return os::rename(from, to); }

}  // namespace rch::os
