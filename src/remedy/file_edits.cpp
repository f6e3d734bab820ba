#include "remedy/file_edits.hpp"

#include <algorithm>

namespace podfit {

std::vector<FileEdits> file_edits(std::span<const Value> objects, const Plan& plan) {
  struct Added {
    std::size_t beside;
    Value object;
  };
  std::vector<Added> added;
  std::vector<FileEdits> files;
  const auto entry_for = [&](std::size_t slot) -> ObjectEdits& {
    const auto span = objects[slot].span();
    auto file = std::ranges::find(files, span.file, &FileEdits::file);
    if (file == files.end()) file = files.insert(file, {span.file, {}});
    const auto object = std::ranges::find(file->objects, span, &ObjectEdits::object);
    return object != file->objects.end() ? *object : file->objects.emplace_back(ObjectEdits{span});
  };
  for (const auto& candidate : plan) {
    for (const auto& [slot, edits, more] : candidate.edits) {
      auto beside = slot;
      if (slot < objects.size()) {
        std::ranges::copy(edits, std::back_inserter(entry_for(slot).edits));
      } else {
        auto& own = added[slot - objects.size()];
        own.object = apply_edits(own.object, edits);
        beside = own.beside;
      }
      for (const auto& object : more) added.push_back({beside, object});
    }
  }
  for (const auto& [beside, object] : added) {
    // It names its namespace only if its neighbour does, so that -n and Kustomize treat the two alike.
    const bool names_namespace = static_cast<bool>(objects[beside]["metadata"]["namespace"].span());
    entry_for(beside).added.push_back(names_namespace ? object : object.with({"metadata", "namespace"}, Value()));
  }
  return files;
}

}  // namespace podfit
