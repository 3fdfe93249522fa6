// What a route's paths allow, and which files they stand for.
#include <set>

#include "mcp/limits.hpp"
#include "mcp/routes.hpp"
#include "shared/os/walk.hpp"
#include "support/file_ending.hpp"

namespace rch::mcp {
namespace {

bool name_fits(std::string_view name, std::string_view pattern) {
  if (name.starts_with('.') || !consume(name, pattern.substr(0, pattern.find('*')))) {
    return false;
  }
  const size_t last_star = pattern.rfind('*');
  for (const std::string_view part : split(pattern.substr(0, last_star).substr(pattern.find('*')), '*')) {
    const size_t at = name.find(part);
    if (at == k_npos) {
      return false;
    }
    name.remove_prefix(at + part.size());
  }
  return name.ends_with(pattern.substr(last_star + 1));
}

bool is_document_name(std::string_view name) {
  return is_any(ending_of(name), {".md", ".markdown", ".mdx", ".txt", ".yaml", ".yml"});
}

bool stands_for(std::string_view listed, std::string_view file) {
  if (contains(listed, "*")) {
    return path::parent(listed) == path::parent(file) && name_fits(path::name(file), path::name(listed));
  }
  const std::optional<std::string_view> rest = listed == "." ? file : path::below(listed, file);
  return rest && !rest->starts_with('.') && !contains(*rest, "/.") && is_document_name(path::name(file));
}

bool is_listed(const Strings& paths, std::string_view text) {
  const Result<std::string> file = route_path(text);
  return file && std::ranges::any_of(paths, [&](const std::string& listed) {
           return listed == file.value() || stands_for(listed, file.value());
         });
}

class RouteWalk {
 public:
  explicit RouteWalk(const Workspace& workspace) : workspace_(workspace) {}

  // Whether `listed` stands for anything. An empty folder does.
  bool add(const std::string& listed) {
    const bool is_pattern = contains(listed, "*");
    const std::string start(is_pattern ? path::parent(listed) : std::string_view(listed));
    const std::string location = workspace_.file(start);
    const std::optional<os::FileInfo> info = os::info(location);
    if (!info || !leads_to_shared_file(location)) {
      return false;
    }
    if (info->is_folder()) {
      return add_folder(start == "." ? "" : start, is_pattern ? path::name(listed) : "") || !is_pattern;
    }
    return info->is_file() && !is_pattern && add_file(listed);
  }

  bool is_cut() const { return is_cut_; }
  Strings take() { return std::move(found_); }

 private:
  // A link may not lead to what a route could not name.
  bool leads_to_shared_file(const std::string& location) const {
    return static_cast<bool>(workspace_.confine(path::normal(location)));
  }

  bool add_file(const std::string& file) {
    if (found_.size() < k_mcp_limits.route_files && seen_.insert(file).second) {
      found_.push_back(file);
    }
    is_cut_ = is_cut_ || !seen_.contains(file);
    return true;
  }

  // A pattern stands for files of this folder alone.
  bool add_folder(const std::string& folder, std::string_view pattern) {
    bool any = false;
    os::walk(workspace_.file(folder), {.depth = pattern.empty() ? k_mcp_limits.route_depth : 0}, [&](os::Listed& item) {
      if (is_cut_ && found_.size() == k_mcp_limits.route_files) {
        return os::Next::stop;
      }
      if (item.name().starts_with('.')) {
        return os::Next::pass;
      }
      const std::string file = path::join(folder, item.relative);
      item.path = workspace_.file(file);  // From the root, a shared file may be in the attached folder.
      if ((pattern.empty() ? is_document_name(item.name()) : name_fits(item.name(), pattern)) && is_file(item.path)) {
        any = add_file(file);
        return os::Next::pass;
      }
      is_cut_ = is_cut_ || (item.depth == k_mcp_limits.route_depth && os::is_folder(item.path));
      return os::Next::enter;
    });
    return any;
  }

  bool is_file(const std::string& location) const {
    return os::info(location).value_or(os::FileInfo()).is_file() && leads_to_shared_file(location);
  }

  const Workspace& workspace_;
  Strings found_;
  std::set<std::string> seen_;
  bool is_cut_ = false;
};

}  // namespace

bool Route::may_read(std::string_view file) const { return is_listed(read, file) || may_write(file); }

bool Route::may_write(std::string_view file) const { return is_listed(write, file); }

Result<std::string> route_path(std::string_view text) {
  const auto refuse = [&](std::string_view cause) {
    return Error{format("`{}` {}", cut_line(printable(text), k_limits.path_bytes), cause)};
  };
  if (text.empty() || text.size() > k_limits.path_bytes || printable(text) != text || contains(text, "\n")) {
    return refuse("is not a path");
  }
  const std::string parts = format("/{}/", lower(text));
  if (path::is_absolute(path::normal(text)) || text.starts_with("~/") || text == "~" || contains(parts, "/../")) {
    return refuse("is outside the repository; paths are from its root, without `..`");
  }
  if (contains(text, "\\")) {
    return refuse("has a backslash; parts of a path are joined by `/`");
  }
  if (contains_any(parts, {"/.git/", format("/.{}/", k_product), format("/{}/", k_personal_file)})) {
    return refuse("is git's own or personal, and no route covers it");
  }
  std::string normal = path::normal(text);
  if (path::name(normal) == "**") {
    normal = std::string(path::parent(normal));
  }
  if (contains(path::parent(normal), "*")) {
    return refuse("has a `*` before its last part; name the folder to cover all that is in it");
  }
  return normal.empty() ? std::string(".") : normal;
}

RouteFiles files_of(const Workspace& workspace, const Strings& paths) {
  RouteWalk walk(workspace);
  Strings missing;
  for (const std::string& listed : paths) {
    if (!walk.add(listed) && std::ranges::find(missing, listed) == missing.end()) {
      missing.push_back(listed);
    }
  }
  return {walk.take(), std::move(missing), walk.is_cut()};
}

}  // namespace rch::mcp
