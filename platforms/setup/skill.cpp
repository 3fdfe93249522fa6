#include "platforms/setup/platform.hpp"
#include "platforms/setup/templates.hpp"

namespace rch {

Part skill_part(const Site& site, const std::string& skills_folder) {
  const std::string_view text = template_text("platforms/setup/templates/SKILL.md");
  return {.name = "skill",
          .path = format("{}/{}/SKILL.md", skills_folder, k_product),
          .content = OwnedFile{replace_all(text, "@PROGRAM@", path::shell_word(site.program))}};
}

}  // namespace rch
