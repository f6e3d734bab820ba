#include "model/hami.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/json.hpp"

namespace podfit::hami {
namespace {

/// HAMi keeps each of its amounts in 32 bits.
std::optional<std::int64_t> recorded_amount(std::string_view text) {
  const auto number = parse_integer(trim(text));
  return number && *number >= 0 && *number <= INT32_MAX ? number : std::nullopt;
}

/// The older form, as the objects of the newer.
Result<Value> card_records(std::string_view annotation) {
  constexpr std::string_view k_order[] = {"id",   "count",  "devmem", "devcore", "type",
                                          "numa", "health", "index",  "mode"};
  std::vector<Value> records;
  for (const auto card : split(annotation, ':')) {
    if (trim(card).empty()) continue;
    const auto fields = split(card, ',');
    if (fields.size() != 7 && fields.size() != 9)
      return fail(fmt::format("card {} has {}, not 7 or 9", records.size(), counted(std::ssize(fields), "field")));
    auto record = Value::object({{"mode", Value::string("hami-core")}});
    for (std::size_t i = 0; i < fields.size(); ++i) record = record.with(k_order[i], Value::string(trim(fields[i])));
    records.push_back(std::move(record));
  }
  return Value::array(std::move(records));
}

/// A field that is left out is zero, so that a card with no `health` is unhealthy.
Result<Card> decode_card(const Value& record, std::size_t place) {
  Card card{.id = record["id"].str(), .type = record["type"].str(), .mode = record["mode"].str()};
  if (card.id.empty() || card.id.find_first_of(",:;") != k_nowhere)
    return fail(fmt::format("card {} has no usable id", place));
  for (const auto& [key, amount] : {std::pair{"count", &card.slots}, std::pair{"devmem", &card.memory},
                                    std::pair{"devcore", &card.cores}, std::pair{"index", &card.index}}) {
    const auto read = record[key] ? recorded_amount(record[key].text()) : 0;
    if (!read) return fail(fmt::format("the {} of card {} is not a whole number below 2^31", key, place));
    *amount = *read;
  }
  card.numa = parse_integer(record["numa"].text()).value_or(0);
  const auto health = lowercase(record["health"].text());
  card.is_healthy = health == "true" || health == "t" || health == "1";
  if (!card.is_healthy && record["health"] && health != "false" && health != "f" && health != "0")
    return fail(fmt::format("the health of card {} is neither true nor false", place));
  return card;
}

Request request_of(const Value& container, bool is_init) {
  Request request{container, is_init};
  const auto amount = [&](std::string_view resource) { return quantity_of(request.written(resource)).value(); };
  request.is_discarded = amount(k_memory) < 0 || amount(k_memory) > INT32_MAX;
  if (request.is_discarded || amount(k_cards) <= 0) return request;
  request.cards = std::min<std::int64_t>(amount(k_cards), INT32_MAX);
  request.memory = amount(k_memory);
  if (request.memory == 0)
    request.percentage = amount(k_percentage) > 0 ? std::min<std::int64_t>(amount(k_percentage), 100) : 100;
  request.cores = std::clamp<std::int64_t>(amount(k_cores), 0, 100);
  return request;
}

}  // namespace

bool is_registered(const Node& node) { return static_cast<bool>(node.gpu_annotations[k_register_annotation]); }

Result<std::vector<Card>> decode_cards(std::string_view annotation) {
  const bool is_json = trim(annotation).starts_with('[');
  const auto records = is_json ? parse_json(annotation) : card_records(annotation);
  if (!records) return fail(is_json ? "it is not valid JSON" : records.error().message);
  std::vector<Card> cards;
  for (const auto& record : records->items()) {
    auto card = decode_card(record, cards.size());
    if (!card) return fail(card.error());
    cards.push_back(std::move(*card));
  }
  return cards;
}

Result<std::vector<Card>> cards_of(const Node& node) {
  auto cards = decode_cards(node.gpu_annotations[k_register_annotation].text());
  if (!cards) return fail(fmt::format("{} cannot be read: {}", k_register_annotation, cards.error().message));
  for (const auto id : split(node.gpu_annotations["hami.io/device-cordon"].text(), ',')) {
    for (auto& card : *cards) card.is_cordoned = card.is_cordoned || card.id == trim(id);
  }
  return cards;
}

Result<Assignment> decode_assignment(std::string_view annotation) {
  Assignment assignment;
  if (annotation.empty()) return assignment;
  if (annotation.ends_with(';')) annotation.remove_suffix(1);
  for (const auto container : split(annotation, ';')) {
    auto& shares = assignment.emplace_back();
    for (const auto share : split(container, ':')) {
      // Older releases mark a container that has no card with `,,0,0`.
      if (trim(share).empty() || share.starts_with(',')) continue;
      const auto fields = split(share, ',');
      const auto memory = fields.size() < 4 ? std::nullopt : recorded_amount(fields[2]);
      const auto cores = fields.size() < 4 ? std::nullopt : recorded_amount(fields[3]);
      if (!memory || !cores) return fail(quote(share) + " is not uuid,type,memory,cores");
      // Before v2.10, a MIG instance is its card's id and `[template-position]`.
      shares.push_back({std::string(trim(fields[0].substr(0, fields[0].find('[')))), *memory, *cores});
    }
  }
  return assignment;
}

std::string encode(const Assignment& assignment) {
  std::string text;
  for (const auto& shares : assignment) {
    for (const auto& share : shares) text += fmt::format("{},NVIDIA,{},{}:", share.card, share.memory, share.cores);
    text += ';';
  }
  return text;
}

std::vector<Share> held_by(const Assignment& assignment, const Value& pod) {
  // Older releases leave init containers out, which the number of entries shows.
  const auto& spec = pod["spec"];
  const auto inits = assignment.size() > spec["containers"].items().size() ? spec["initContainers"].items().size() : 0;
  std::vector<Share> held;
  for (auto place = assignment.size(); place-- > 0;) {
    for (const auto& share : assignment[place]) {
      const auto found = std::ranges::find(held, share.card, &Share::card);
      if (found == held.end()) {
        held.push_back(share);
        continue;
      }
      const bool is_init = place < inits;
      found->memory = is_init ? std::max(found->memory, share.memory) : found->memory + share.memory;
      found->cores = is_init ? std::max(found->cores, share.cores) : found->cores + share.cores;
      found->slots += is_init ? 0 : 1;
    }
  }
  return held;
}

const Value& Request::written(std::string_view resource) const {
  const auto& resources = container["resources"];
  return resources["limits"][resource] ? resources["limits"][resource] : resources["requests"][resource];
}

std::vector<Request> requests_of(const Value& pod) {
  std::vector<Request> requests;
  for (const auto& container : pod["spec"]["initContainers"].items()) requests.push_back(request_of(container, true));
  for (const auto& container : pod["spec"]["containers"].items()) requests.push_back(request_of(container, false));
  return requests;
}

}  // namespace podfit::hami
