// The other programs of a Windows machine, for tests under wine. It shares no code with what it tests.
//   wait [FILE]            prints its process id, and holds FILE as a virus scanner would, until its input ends
//   hide FILE              the same, but nobody else may even read FILE
//   host LINE              runs LINE through cmd.exe, and then does as `wait`
//   record FILE WORD...    saves its folder, words and input in FILE, and answers as a task provider
//   fail                   complains on standard error, and exits with 3
// Under the name git.exe, it has the Linux machine's git answer: see tests/support/wine.py.
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::wstring>;

std::string all_of(std::istream&& stream) { return {std::istreambuf_iterator<char>(stream), {}}; }
std::string input() { return {std::istreambuf_iterator<char>(std::cin), {}}; }
std::string bytes_of(const fs::path& file) { return all_of(std::ifstream(file, std::ios::binary)); }

// In UTF-8, each with a zero after it.
std::string listed(const Words& words) {
  std::string list;
  for (const std::wstring& word : words) {
    std::string text(4 * word.size() + 1, '\0');
    list.append(text.data(), WideCharToMultiByte(CP_UTF8, 0, word.c_str(), -1, text.data(),
                                                 static_cast<int>(text.size()), nullptr, nullptr));
  }
  return list;
}

// Wine starts a Linux program, but gives it no pipe and cannot wait for it. So all goes through files.
int as_git(const fs::path& program, const Words& words) {
  const fs::path folder =
      program.parent_path() / (std::to_string(GetCurrentProcessId()) + "-" + std::to_string(GetTickCount64()));
  fs::create_directory(folder);
  Words variables;
  for (const wchar_t* pair = GetEnvironmentStringsW(); *pair != 0; pair += variables.back().size() + 1) {
    variables.emplace_back(pair);
  }
  std::ofstream(folder / "words", std::ios::binary) << listed({fs::current_path().generic_wstring()}) << listed(words);
  std::ofstream(folder / "variables", std::ios::binary) << listed(variables);
  std::ofstream(folder / "in", std::ios::binary) << input();
  std::wstring line = L"\"" + (program.parent_path() / "git.sh").wstring() + L"\" " + folder.filename().wstring();
  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION started{};
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr, &startup, &started) == 0) {
    return 127;
  }
  while (!fs::exists(folder / "status")) {
    Sleep(1);
  }
  std::cout << bytes_of(folder / "out") << std::flush;
  std::cerr << bytes_of(folder / "errors");
  const int status = std::stoi(bytes_of(folder / "status"));
  fs::remove_all(folder);
  return status;
}

}  // namespace

int wmain(int argc, wchar_t** argv) {
  for (const int stream : {0, 1, 2}) {
    _setmode(stream, _O_BINARY);
  }
  const Words words(argv + 1, argv + argc);
  if (fs::path(argv[0]).filename() == "git.exe") {
    return as_git(argv[0], words);
  }
  if (words[0] == L"fail") {
    std::cerr << "no token was given";
    return 3;
  }
  if (words[0] == L"record") {
    std::ofstream(fs::path(words[1]), std::ios::binary)
        << listed({fs::current_path().wstring()}) << listed({words.begin() + 2, words.end()}) << input();
    std::cout << R"({"tasks": []})";
    return 0;
  }
  if (words[0] == L"host") {
    _wsystem(words[1].c_str());
  } else if (words.size() > 1 && CreateFileW(words[1].c_str(), GENERIC_READ, words[0] == L"hide" ? 0 : FILE_SHARE_READ,
                                             nullptr, OPEN_EXISTING, 0, nullptr) == INVALID_HANDLE_VALUE) {
    return 1;
  }
  std::cout << GetCurrentProcessId() << '\n' << std::flush;
  input();
  return 0;
}
