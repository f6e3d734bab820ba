#include <algorithm>

#include "base/text.hpp"
#include "document/yaml.hpp"
#include "model/labels.hpp"
#include "source/kustomize/patches.hpp"
#include "target.hpp"

namespace podfit::fuzz {
namespace {

using Operator = Requirement::Operator;

bool is_word(Symbol symbol) {
  constexpr std::string_view k_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./";
  return !symbol.empty() && symbol.text().find_first_not_of(k_letters) == k_nowhere;
}

bool has_text_form(const Requirement& requirement) {
  const bool compares = requirement.op == Operator::Gt || requirement.op == Operator::Lt;
  const bool lists = requirement.op == Operator::In || requirement.op == Operator::NotIn;
  return requirement.op != Operator::Invalid && is_word(requirement.key) &&
         std::ranges::all_of(requirement.values, is_word) && (!compares || requirement.values.size() == 1) &&
         (!lists || !requirement.values.empty());
}

/// Labels out of the selector's own words, since others would seldom match.
Value labels_for(const Selector& selector, Dice& dice) {
  constexpr std::string_view k_others[] = {"", "0", "5", "-7", "other"};
  auto labels = Value::object();
  for (const auto& [key, op, values, written] : selector.requirements) {
    if (dice.below(4) == 0) continue;
    const bool is_listed = !values.empty() && dice.below(2) == 0;
    labels = labels.with(key.text(), Value::string(is_listed ? dice.one_of(values).text() : dice.one_of(k_others)));
  }
  return labels;
}

/// The two readers check each other: one decodes the tree and prints it, and the other parses that text.
void check_selector(const Value& written, Dice& dice) {
  const auto selector = Selector::decode(written);
  const auto labels = labels_for(selector, dice);
  const bool matches = selector.matches(Labels(labels));
  const auto text = selector.str();
  if (selector.requirements.empty()) return require(matches == static_cast<bool>(written), "only null matches nothing");
  if (!std::ranges::all_of(selector.requirements, has_text_form)) return;
  for (const auto& spelling : {text, replaced(text, ',', " , "), replaced(text, ' ', "\t"), replaced(text, '=', " = ")})
    if (spelling.find("! =") == k_nowhere)
      require(kustomize::fits_selector(labels, spelling) == matches, "a selector and its text agree", spelling);
}

void check_selectors_in(const Value& value, Dice& dice) {
  if (value["matchLabels"] || value["matchExpressions"]) return check_selector(value, dice);
  if (value["operator"]) return check_selector(Value::object().with("matchExpressions", Value::array({value})), dice);
  for (const auto& item : value.items()) check_selectors_in(item, dice);
  for (const auto& member : value.members()) check_selectors_in(member.value, dice);
}

}  // namespace

void fuzz_selector(std::string_view bytes) {
  const auto labels = Value::object().with("app", Value::string("web")).with("tier", Value::string("5"));
  const bool fits = kustomize::fits_selector(labels, bytes);
  require(kustomize::fits_selector(labels, "app=web," + std::string(bytes)) == fits, "a true term changes nothing");
  require(!kustomize::fits_selector(labels, "!app," + std::string(bytes)), "a false term decides");

  const SourceFile file("f", decoded(bytes).value_or(""));
  std::vector<Finding> dropped;
  Dice dice(bytes);
  for (const auto& document : parse_yaml_or_json(file, dropped).value_or(std::vector<Value>())) {
    check_selector(document["selector"], dice);
    check_selectors_in(document, dice);
  }
}

}  // namespace podfit::fuzz
