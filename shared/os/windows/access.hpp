// Access lists, which stand for a file's mode on Windows.
#pragma once

#include <aclapi.h>
#include <sddl.h>

#include <array>
#include <atomic>
#include <string>

#include "shared/os/windows/api.hpp"

namespace rch::os::detail {

// For this user and the system alone, whatever the folder above allows. Null if the user cannot be told, and in a
// sandbox: its rights come from the folder above, and its user may not be the person's.
inline Local<void> owner_only_descriptor() {
  HANDLE opened = nullptr;
  const Handle token(::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY, &opened) != 0 ? opened : nullptr);
  struct {
    TOKEN_USER head;
    std::array<char, SECURITY_MAX_SID_SIZE> room;
  } user{};
  DWORD size = 0;
  wchar_t* id = nullptr;
  if (!token || ::IsTokenRestricted(token.get()) != 0 ||
      ::GetTokenInformation(token.get(), TokenUser, &user, sizeof user, &size) == 0 ||
      ::ConvertSidToStringSidW(user.head.User.Sid, &id) == 0) {
    return nullptr;
  }
  const std::wstring rules = std::wstring(L"D:P(A;OICI;FA;;;SY)(A;OICI;FA;;;") + Local<wchar_t>(id).get() + L")";
  PSECURITY_DESCRIPTOR made = nullptr;
  ::ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1, &made, nullptr);
  return Local<void>(made);
}

// As a umask.
inline std::atomic<unsigned> denied_bits = 0;

// A mode that lets others read leaves a new file with what its folder allows.
inline SECURITY_ATTRIBUTES access_for(unsigned mode) {
  if ((mode & ~denied_bits & 0004U) != 0) {
    return {sizeof(SECURITY_ATTRIBUTES), nullptr, FALSE};
  }
  static const Local<void> k_owner_only = owner_only_descriptor();
  return {sizeof(SECURITY_ATTRIBUTES), k_owner_only.get(), FALSE};
}

// Some file systems have no access lists, which is no reason to lose a write.
inline void copy_access(const std::wstring& from, std::wstring to) {
  PACL rules = nullptr;
  PSECURITY_DESCRIPTOR read = nullptr;
  if (::GetNamedSecurityInfoW(from.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &rules,
                              nullptr, &read) != ERROR_SUCCESS) {
    return;
  }
  const Local<void> descriptor(read);
  SECURITY_DESCRIPTOR_CONTROL control = 0;
  DWORD revision = 0;
  ::GetSecurityDescriptorControl(read, &control, &revision);
  const DWORD inheritance =
      (control & SE_DACL_PROTECTED) != 0 ? PROTECTED_DACL_SECURITY_INFORMATION : UNPROTECTED_DACL_SECURITY_INFORMATION;
  ::SetNamedSecurityInfoW(to.data(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | inheritance, nullptr, nullptr, rules,
                          nullptr);
}

}  // namespace rch::os::detail
