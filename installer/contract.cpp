#include "installer/contract.hpp"

#include "platforms/claude/host.hpp"
#include "platforms/setup/templates.hpp"
#include "shared/entry/views.hpp"

namespace rch {
namespace {

void append_paragraph(TextFile& file, std::string_view paragraph) {
  const std::string_view gap = trim(file.text).empty() ? "" : file.text.ends_with('\n') ? "\n" : "\n\n";
  file.text += file.with_line_ends(format("{}{}\n", gap, trim(paragraph)));
}

// Gives an empty file the whole template, and any other the template's `##` sections that it lacks.
void add_missing_sections(TextFile& file, std::string_view model) {
  if (trim(file.text).empty()) {
    file.text += file.with_line_ends(model);
    return;
  }
  const std::vector<markdown::Block> present = markdown::outline(file.text);
  for (const markdown::Block& heading : markdown::outline(model)) {
    const auto is_it = [&](const markdown::Block& block) { return markdown::is_titled(block, heading.text); };
    if (heading.kind == markdown::Kind::heading && heading.level == 2 && std::ranges::none_of(present, is_it)) {
      append_paragraph(file, model.substr(heading.begin, model.find("\n## ", heading.end) - heading.begin));
    }
  }
}

void complete_memory(TextFile& file) {
  add_missing_sections(file, template_text("installer/templates/memory.md"));
  for (const views::View& view : views::k_views) {
    if (!views::find(file.text, view).value()) {
      views::insert(file, view);
    }
  }
}

// Near the top, because hosts cut long instruction files: after the front matter and the title.
size_t place_for_rules(std::string_view text) {
  const std::vector<markdown::Block> blocks = markdown::outline(text);
  const size_t body = text.size() - markdown::split_front_matter(text).body.size();
  if (blocks.empty() || blocks[0].kind != markdown::Kind::heading || blocks[0].level != 1) {
    return body;
  }
  return markdown::after_heading(text, blocks[0]);
}

// Some hosts read only the first instruction file that they find, so a new AGENTS.md must point at the others.
void complete_rules(TextFile& file, const Strings& other_files) {
  std::string block = format("{}\n{}", k_rules_block_start, template_text("installer/templates/rules-block.md"));
  for (const std::string& other : other_files) {
    block += format("- The rules in `{}` apply too: read it unless you have it already.\n", other);
  }
  block += k_rules_block_end;
  if (contains(file.text, k_rules_block_start)) {
    return;
  }
  if (trim(file.text).empty()) {
    file.text += file.with_line_ends("# Rules for agents\n");
  }
  const size_t at = place_for_rules(file.text);
  const std::string_view before = at == 0 ? "" : file.text[at - 1] == '\n' ? "\n" : "\n\n";
  const bool blank_follows = at == file.text.size() || file.text[at] == '\n' || file.text[at] == '\r';
  file.text.insert(at, file.with_line_ends(format("{}{}\n{}", before, block, blank_follows ? "" : "\n")));
}

}  // namespace

std::vector<ContractFile> contract_files(const Workspace& workspace) {
  Strings other_files;
  for (const char* const name : {"CLAUDE.md", ".cursorrules"}) {
    const std::string location = workspace.file(name);
    if (os::exists(location) && os::resolve(location) != os::resolve(workspace.file(k_rules_file))) {
      other_files.emplace_back(name);
    }
  }
  std::vector<ContractFile> files{
      {std::string(k_rules_file), "it does not tell agents where the project's memory is",
       [other_files](TextFile& file) { complete_rules(file, other_files); }},
      {std::string(k_memory_file), "it lacks a standard section or a generated block", complete_memory},
      {std::string(k_glossary_file), "it has no Terms section",
       [](TextFile& file) { add_missing_sections(file, template_text("installer/templates/glossary.md")); }},
  };
  if (const std::string_view hider = claude::file_hiding_agents_md(workspace); !hider.empty()) {
    files.push_back({std::string(hider), "it hides AGENTS.md from Claude Code", [hider](TextFile& file) {
                       append_paragraph(file, contains(hider, "/") ? "@../AGENTS.md" : "@AGENTS.md");
                     }});
  }
  return files;
}

}  // namespace rch
