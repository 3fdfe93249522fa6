// One small Markdown file with TOML front matter: a handoff or a note. People may edit, add and delete them.
#pragma once

#include <string>
#include <string_view>

#include "shared/context.hpp"
#include "shared/util/hash.hpp"
#include "shared/util/json_writer.hpp"
#include "shared/util/markdown.hpp"
#include "shared/util/time.hpp"
#include "shared/util/toml.hpp"

namespace rch {

inline constexpr int64_t k_entry_version = 1;

struct Entry {
  std::string kind;
  Seconds saved = 0;
  std::string host;
  std::string session;
  std::string task;
  int64_t sequence = 0;
  std::string branch;
  std::string commit;
  std::string status;  // A handoff is "open" or "closed".
  Strings hashes;      // "HASH PATH" for each edited file, to tell later whether it has changed.
  std::string body;

  bool is_closed() const { return !status.empty() && lower(status) != "open"; }

  std::string render() const {
    std::string out =
        format("+++\nversion = {}\nkind = {}\nsaved = {}\n", k_entry_version, json::quoted(kind), iso_time(saved));
    const auto add = [&](std::string_view key, const std::string& text) {
      out += text.empty() ? "" : format("{} = {}\n", key, json::quoted(text));
    };
    add("status", status);
    add("branch", branch);
    add("commit", commit);
    add("host", host);
    add("session", session);
    add("task", task);
    out += sequence == 0 ? "" : format("sequence = {}\n", sequence);
    if (!hashes.empty()) {
      out += "hashes = [\n";
      for (const std::string& row : hashes) {
        out += format("  {},\n", json::quoted(row));
      }
      out += "]\n";
    }
    return format("{}+++\n\n{}", out, body);
  }

  // "20261225-113755-BRANCH-1a2b3c4d.md". Names sort by time, and `unique` keeps two writers' apart.
  std::string new_name(Seconds now, std::string_view unique) const {
    std::string time = iso_time(now);
    std::erase_if(time, [](char c) { return c == '-' || c == ':' || c == 'Z'; });
    return format("{}{}{}.md", replace_all(time, "T", "-"), branch_mark(branch), hash_text(unique, 8));
  }
  static std::string branch_mark(std::string_view name) {
    const std::string words = slug(name, 32);
    return words.empty() ? "-" : format("-{}-", words);
  }

  // A file with no front matter of ours is all body.
  static Result<Entry> parse(std::string_view text, std::string_view name) {
    const markdown::FrontMatter front = markdown::split_front_matter(text);
    if (front.fence != '+') {
      std::string_view rest = trim(text);
      return is_any(trim(take_until(rest, '\n')), {"+", "++", "+++"})
                 ? Result<Entry>(Error{format("{}:1: the front matter has no closing +++", name)})
                 : Entry{.body = std::string(trim(front.body))};
    }
    const Result<toml::table> parsed = parse_toml(front.text, name, 2);
    if (!parsed) {
      return parsed.error();
    }
    const toml::table& table = parsed.value();
    if (table["version"].value_or(k_entry_version) > k_entry_version) {
      return Error{format("{}: {}", name, k_from_newer_release)};
    }
    return Entry{.kind = toml_string(table, "kind"),
                 .saved = time_of(table, "saved"),
                 .host = toml_string(table, "host"),
                 .session = toml_string(table, "session"),
                 .task = toml_string(table, "task"),
                 .sequence = std::clamp<int64_t>(table["sequence"].value_or(int64_t{0}), 0, INT32_MAX),
                 .branch = toml_string(table, "branch"),
                 .commit = toml_string(table, "commit"),
                 .status = toml_string(table, "status"),
                 .hashes = toml_strings(table, "hashes"),
                 .body = std::string(trim(front.body))};
  }

 private:
  // A TOML date, with or without a time, or a string that holds one.
  static Seconds time_of(const toml::table& table, std::string_view key) {
    const auto moment = table[key].value_exact<toml::date_time>();
    const auto day = moment ? moment->date : table[key].value_exact<toml::date>();
    if (!day) {
      return parse_time(toml_string(table, key));
    }
    const Seconds midnight = parse_time(format("{:04}-{:02}-{:02}", day->year, day->month, day->day));
    if (!moment) {
      return midnight;
    }
    const Seconds minutes =
        (moment->time.hour * 60) + moment->time.minute - (moment->offset ? moment->offset->minutes : 0);
    return midnight + (minutes * 60) + moment->time.second;
  }
};

}  // namespace rch
