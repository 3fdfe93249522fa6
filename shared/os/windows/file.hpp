// The calls behind shared/os/file.hpp, on Windows.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "shared/os/clock.hpp"
#include "shared/os/file_info.hpp"
#include "shared/os/windows/api.hpp"

namespace rch::os {
namespace detail {

// What we hold open, others may still read, write, rename and remove.
inline constexpr DWORD k_share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
inline constexpr DWORD k_link_itself = FILE_FLAG_OPEN_REPARSE_POINT;
// In units of 100 ns, from 1601.
inline constexpr int64_t k_unix_epoch = 116'444'736'000'000'000;

// Nothing can be at a name that Windows does not allow.
inline bool was_absent() {
  const DWORD code = ::GetLastError();
  return code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND || code == ERROR_INVALID_NAME;
}
inline bool was_below_a_file() { return ::GetLastError() == ERROR_DIRECTORY; }
inline bool was_taken() { return ::GetLastError() == ERROR_ALREADY_EXISTS || ::GetLastError() == ERROR_FILE_EXISTS; }
inline bool was_not_shared() { return ::GetLastError() == ERROR_SHARING_VIOLATION; }

// A virus scanner, an indexer or a backup lets go of a file in a moment. Gives what the last call gave.
template <typename Call>
auto patiently(bool (*may_pass)(), const Call& call) {
  decltype(call()) outcome{};
  DWORD failure = 0;
  const auto is_decided = [&] {
    outcome = call();
    failure = ::GetLastError();
    return outcome || !may_pass();
  };
  wait_until(is_decided, Deadline(std::chrono::seconds(1)));
  ::SetLastError(failure);
  return outcome;
}

// Takes a folder too.
inline Descriptor open_existing(const std::string& path, DWORD access, DWORD flags = 0) {
  return descriptor_for(::CreateFileW(native(path).c_str(), access, k_share_all, nullptr, OPEN_EXISTING,
                                      flags | FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

inline Descriptor open_to_read(const std::string& path) {
  return patiently(was_not_shared, [&] { return open_existing(path, GENERIC_READ); });
}

// A symbolic link or a junction. Other reparse points, such as OneDrive's, stand for the file itself.
inline bool is_link(HANDLE handle) {
  FILE_ATTRIBUTE_TAG_INFO tag{};
  return ::GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &tag, sizeof tag) != 0 &&
         (tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(tag.ReparseTag) != 0;
}

inline std::optional<FileInfo> info_of(const Descriptor& fd) {
  HANDLE handle = handle_of(fd.get());
  if (::GetFileType(handle) != FILE_TYPE_DISK) {
    return FileInfo();
  }
  BY_HANDLE_FILE_INFORMATION raw{};
  FILE_BASIC_INFO times{};
  if (::GetFileInformationByHandle(handle, &raw) == 0 ||
      ::GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times) == 0) {
    return std::nullopt;
  }
  const auto has = [&](DWORD attribute) { return (raw.dwFileAttributes & attribute) != 0; };
  const auto joined = [](DWORD high, DWORD low) { return (uint64_t{high} << 32U) | low; };
  const auto nanoseconds = [](LARGE_INTEGER time) {
    return 100 * std::clamp<int64_t>(time.QuadPart - k_unix_epoch, 0, INT64_MAX / 100);
  };
  return FileInfo{.size = joined(raw.nFileSizeHigh, raw.nFileSizeLow),
                  .modified_ns = nanoseconds(times.LastWriteTime),
                  .inode = joined(raw.nFileIndexHigh, raw.nFileIndexLow),
                  .mode = has(FILE_ATTRIBUTE_REPARSE_POINT) && is_link(handle) ? FileInfo::k_link | 0777U
                          : has(FILE_ATTRIBUTE_DIRECTORY)                      ? FileInfo::k_folder | 0755U
                          : has(FILE_ATTRIBUTE_READONLY)                       ? FileInfo::k_regular | 0444U
                                                                               : FileInfo::k_regular | 0644U,
                  .changed_ns = nanoseconds(times.ChangeTime)};
}

inline bool is_batch_file(std::string_view path) {
  return lower(path).ends_with(".cmd") || lower(path).ends_with(".bat");
}

inline std::optional<FileInfo> info_at(const std::string& path, DWORD flags) {
  Descriptor fd = open_existing(path, FILE_READ_ATTRIBUTES, flags);
  if (!fd && ::GetLastError() == ERROR_CANT_ACCESS_FILE) {
    fd = open_existing(path, FILE_READ_ATTRIBUTES, k_link_itself);  // A Store program's alias can only be run.
  }
  std::optional<FileInfo> found = fd ? info_of(fd) : std::nullopt;
  if (found && (lower(path).ends_with(path::k_program_suffix) || is_batch_file(path))) {
    found->mode |= 0111U;
  }
  return found;
}

inline OVERLAPPED at_offset(uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  return place;
}

inline size_t read_some_at(const Descriptor& fd, char* buffer, size_t size, uint64_t offset) {
  OVERLAPPED place = at_offset(offset);
  DWORD got = 0;
  return ::ReadFile(handle_of(fd.get()), buffer, portion(size), &got, &place) != 0 ? got : 0;
}

// With each name in the case, and at the length, that the disk has.
inline std::string real_path(const std::string& location) {
  const Descriptor fd = open_existing(location, 0);
  return !fd ? "" : path::normal(text_from([&](wchar_t* text, DWORD size) {
    return ::GetFinalPathNameByHandleW(handle_of(fd.get()), text, size, 0);
  }));
}

}  // namespace detail

inline std::optional<FileInfo> info(const std::string& path) { return detail::info_at(path, 0); }
inline std::optional<FileInfo> link_info(const std::string& path) {
  return detail::info_at(path, detail::k_link_itself);
}

inline bool exists(const std::string& path) { return static_cast<bool>(detail::open_existing(path, 0)); }
inline bool is_writable(const std::string& path) {
  return static_cast<bool>(detail::open_existing(path, FILE_WRITE_DATA));
}
inline Status check_readable(const std::string& path, std::string_view shown) {
  return detail::open_to_read(path) ? Status() : last_error(shown);
}

inline Strings list(const std::string& folder) {
  Strings names;
  WIN32_FIND_DATAW entry{};
  HANDLE search = folder.empty()
                      ? INVALID_HANDLE_VALUE
                      : ::FindFirstFileExW(detail::native(path::join(folder, "*")).c_str(), FindExInfoBasic, &entry,
                                           FindExSearchNameMatch, nullptr, FIND_FIRST_EX_LARGE_FETCH);
  if (search == INVALID_HANDLE_VALUE) {
    return names;
  }
  const std::unique_ptr<void, decltype(&::FindClose)> closer(search, &::FindClose);
  for (bool more = true; more; more = ::FindNextFileW(search, &entry) != 0) {
    if (std::string name = detail::narrow(entry.cFileName); !is_any(name, {".", ".."})) {
      names.push_back(std::move(name));
    }
  }
  return names;
}

inline std::string read_link(const std::string& path) {
  const Descriptor fd = detail::open_existing(path, FILE_READ_ATTRIBUTES, detail::k_link_itself);
  if (!fd || !detail::is_link(detail::handle_of(fd.get()))) {
    return {};
  }
  // REPARSE_DATA_BUFFER, which only the driver kit declares. A symbolic link has four bytes of flags before its names.
  struct {
    ULONG tag;
    USHORT size, reserved, target_at, target_size, shown_at, shown_size;
    std::array<wchar_t, MAXIMUM_REPARSE_DATA_BUFFER_SIZE / 2> names;
  } point{};
  DWORD got = 0;
  if (::DeviceIoControl(detail::handle_of(fd.get()), FSCTL_GET_REPARSE_POINT, nullptr, 0, &point, sizeof point, &got,
                        nullptr) == 0 ||
      (point.tag != IO_REPARSE_TAG_SYMLINK && point.tag != IO_REPARSE_TAG_MOUNT_POINT)) {
    return {};
  }
  const std::wstring_view names(point.names.data(), point.names.size());
  const size_t start = (point.tag == IO_REPARSE_TAG_SYMLINK ? 2U : 0U) + (point.target_at / 2U);
  const std::string target = detail::narrow(names.substr(std::min(start, names.size()), point.target_size / 2U));
  return path::given(target.starts_with(R"(\??\)") ? R"(\\?\)" + target.substr(4) : target);
}

}  // namespace rch::os
