// Finding places in Hermes's config.yaml by its indentation. Only plain block style is understood; the rest is refused.
#pragma once

#include <string>
#include <string_view>

#include "platforms/setup/plan.hpp"

namespace rch::hermes {

// The lines that add `command` to the list for `event`, with whichever keys above it are missing.
MarkedBlock::Placement place_hook(std::string_view text, std::string_view event, const std::string& command);

// Refuses a file in which `place_hook` could go wrong for one of `our_events`.
Status check_layout(std::string_view text, const std::string& path, const Strings& our_events);

// Refuses `after` if it has lost our blocks, and in `before` a key in one of them has lines of the user's below it.
Status check_nothing_orphaned(std::string_view before, std::string_view after, const std::string& path);

// Our hook commands for `event`.
Strings hook_commands(std::string_view text, std::string_view event);

// The text less our entries for `event` and the keys that they leave empty. Hermes may rewrite it without our markers.
std::string without_hook(std::string_view text, std::string_view event);

}  // namespace rch::hermes
