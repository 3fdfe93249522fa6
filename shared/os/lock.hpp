// Kernel locks: they end with their process, so none is ever stale.
#pragma once

#include <array>
#include <string>

#include "shared/os/clock.hpp"
#include "shared/os/write.hpp"

#ifdef _WIN32
#include "shared/os/windows/lock.hpp"
#else
#include "shared/os/posix/lock.hpp"
#endif

namespace rch::os {

// Holds one byte of a lock file, so that one file serves any number of independent locks.
class Lock {
 public:
  static constexpr bool k_parts_threads = detail::k_locks_part_threads;

  static Result<Lock> acquire(const std::string& file, uint32_t slot, const Deadline& deadline) {
    Result<Descriptor> fd = create(file, Opening::update, 0600, 0700);
    if (!fd) {
      return fd.error();
    }
    std::optional<bool> is_held;
    const auto is_decided = [&] { return (is_held = detail::try_lock(fd.value(), slot)).has_value(); };
    if (!wait_until(is_decided, deadline)) {
      return Error{format("{}: another process held this lock for too long", file)};
    }
    if (is_held != true) {
      return Error{last_error(file).message + "; nothing can be saved on a drive that has no file locks"};
    }
    return Lock(std::move(fd).value());
  }

  // A line that the holder leaves in the lock file, for the next holder to find if this one is killed.
  void set_note(std::string_view note) const { detail::write_at_start(fd_, std::string(note) + '\0'); }
  std::string note() const { return read_note(fd_); }
  // The same without taking the lock.
  static std::string peek_note(const std::string& file) {
    const Descriptor fd = detail::open_to_read(file);
    return fd ? read_note(fd) : std::string();
  }

 private:
  explicit Lock(Descriptor fd) : fd_(std::move(fd)) {}

  static std::string read_note(const Descriptor& fd) {
    std::array<char, path::k_longest> note;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const std::string_view read(note.data(), detail::read_some_at(fd, note.data(), note.size(), 0));
    return std::string(read.substr(0, read.find('\0')));
  }

  Descriptor fd_;
};

}  // namespace rch::os
