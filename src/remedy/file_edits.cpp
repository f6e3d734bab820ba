#include "remedy/file_edits.hpp"

#include <algorithm>
#include <map>

namespace podfit {
namespace {

/// Each entry's index is a slot below `slots`.
std::vector<RenderedEdits> edits_by_slot(std::size_t slots, const Plan& plan) {
  struct Added {
    std::size_t beside;
    Value object;
  };
  std::vector<Added> added;
  std::vector<RenderedEdits> entries;
  std::map<std::size_t, std::size_t> places;
  const auto entry_for = [&](std::size_t slot) -> RenderedEdits& {
    const auto [place, is_new] = places.try_emplace(slot, entries.size());
    return is_new ? entries.emplace_back(RenderedEdits{slot}) : entries[place->second];
  };
  for (const auto& candidate : plan) {
    for (const auto& [slot, edits, more] : candidate.edits) {
      auto beside = slot;
      if (slot < slots) {
        std::ranges::copy(edits, std::back_inserter(entry_for(slot).edits));
      } else if (slot - slots < added.size()) {
        auto& own = added[slot - slots];
        own.object = apply_edits(own.object, edits);
        beside = own.beside;
      } else {
        continue;
      }
      for (const auto& object : more) added.push_back({beside, object});
    }
  }
  for (const auto& [beside, object] : added) entry_for(beside).added.push_back(object);
  return entries;
}

}  // namespace

std::vector<FileEdits> file_edits(std::span<const Value> objects, const Plan& plan) {
  std::vector<FileEdits> files;
  for (auto& [slot, edits, added] : edits_by_slot(objects.size(), plan)) {
    const auto span = objects[slot].span();
    auto file = std::ranges::find(files, span.file, &FileEdits::file);
    if (file == files.end()) file = files.insert(file, {span.file, {}});
    // It names its namespace only if its neighbour does, so that -n and Kustomize treat the two alike.
    if (!objects[slot]["metadata"]["namespace"].span()) {
      for (auto& object : added) object = object.with({"metadata", "namespace"}, Value());
    }
    file->objects.push_back({span, std::move(edits), std::move(added)});
  }
  return files;
}

std::vector<RenderedEdits> Rendering::edits_of(const Plan& plan) const {
  auto entries = edits_by_slot(indexes.size(), plan);
  for (auto& entry : entries) entry.index = indexes[entry.index];
  return entries;
}

}  // namespace podfit
