#include "source/helm/term.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace podfit::helm {
namespace {

using Arguments = std::span<const Term>;

constexpr std::string_view k_spaces =
    "                                                                                ";
constexpr std::size_t k_most_inputs = 32;
/// Each passes on its last argument.
constexpr std::string_view k_transparent[] = {"quote",        "squote",  "toString",   "int",
                                              "int64",        "float64", "required",   "deepCopy",
                                              "mustDeepCopy", "trunc",   "trimSuffix", "trimPrefix"};
constexpr std::string_view k_writers[] = {"toYaml", "toYamlPretty", "mustToYaml", "toJson", "mustToJson", "toRawJson"};

Term text_term(Sketch text) { return {.kind = Term::Kind::Text, .text = std::move(text)}; }
Term boolean(std::optional<bool> flag) { return flag ? Term::of(Value::boolean(*flag)) : Term(); }

bool is_certain(const Term& term, Reading reading) {
  return term.kind == Term::Kind::Data && (reading != Reading::Guess || !term.datum.key);
}

bool is_blank(const Piece& piece) { return piece.kind == Piece::Kind::Literal && trim(piece.text).empty(); }

bool is_truthy(const Value& value) {
  if (value.type() == Value::Type::Integer) return value.text() != "0";
  return !value.empty() && !value.is_false();
}

Term indented(const Term& width, const Term& term, bool starts_line) {
  const auto count = width.datum.value.integer_or(-1);
  if (count < 0 || count > std::ssize(k_spaces)) return {};
  const Piece spaces{Piece::Kind::Literal, k_spaces.substr(0, static_cast<std::size_t>(count))};
  Sketch text;
  if (starts_line) text.push_back({Piece::Kind::Literal, "\n"});
  text.push_back(spaces);
  for (auto& piece : term.printed()) {
    if (text.emplace_back(std::move(piece)).text == "\n") text.push_back(spaces);
  }
  return text_term(std::move(text));
}

Term trimmed(Term term) {
  auto& text = term.text;
  while (!text.empty() && is_blank(text.back())) text.pop_back();
  text.erase(text.begin(), std::ranges::find_if_not(text, is_blank));
  if (text.empty() || text.front().kind != Piece::Kind::Literal) return term;
  auto& first = text.front();
  const auto count = first.text.find_first_not_of(" \t\r");
  first.text.remove_prefix(count);
  if (first.written) first.written.begin += static_cast<std::uint32_t>(count);
  return term;
}

Term formatted(Arguments arguments) {
  Sketch text;
  auto format = arguments.front().datum.value.text();
  if (format.empty()) return Term::unknown_from(arguments);
  for (auto rest = arguments.subspan(1); !format.empty(); rest = rest.subspan(1)) {
    const auto verb = format.find('%');
    if (verb > 0) text.push_back({.kind = Piece::Kind::Scalar, .data = {{Value::string(format.substr(0, verb))}}});
    if (verb == std::string_view::npos) break;
    if (rest.empty() || format.find_first_of("svd", verb) != verb + 1) return Term::unknown_from(arguments);
    std::ranges::move(rest.front().printed(), std::back_inserter(text));
    format.remove_prefix(verb + 2);
  }
  return text_term(std::move(text));
}

Term defaulted(const Term& fallback, const Term& given, Reading reading) {
  if (reading == Reading::Guess && given.datum.key) return given;
  const auto is_given = truth_of(given, Reading::Exact);
  if (!is_given) return Term::unknown_from(std::vector{given, fallback});
  if (*is_given) return given;
  auto result = fallback;
  const bool has_own_key = result.datum.key && !result.datum.is_fallback && is_truthy(result.datum.value);
  if (result.kind == Term::Kind::Data && !has_own_key && given.datum.key)
    result.datum = {result.datum.value, given.datum.key, true};
  return result;
}

/// `or` gives its first true argument and `and` its first false one, or else the last.
Term first_that_is(bool wanted, Arguments arguments, Reading reading) {
  bool is_sure = true;
  for (const auto& each : arguments) {
    const auto truth = truth_of(each, reading);
    if (truth == wanted) return is_sure ? each : Term();
    is_sure = is_sure && truth.has_value();
  }
  return is_sure ? arguments.back() : Term();
}

std::optional<bool> tested(std::string_view name, Arguments arguments, Reading reading) {
  if (arguments.size() < 2 || !std::ranges::all_of(arguments, [&](auto& each) { return is_certain(each, reading); }))
    return std::nullopt;
  const auto& first = arguments[0].datum.value;
  const auto& second = arguments[1].datum.value;
  if (name == "hasKey") return !first[second.text()].is_missing();
  if (name == "has") return std::ranges::count(second.items(), first) > 0;
  if (name == "contains") return second.text().find(first.text()) != std::string_view::npos;
  if (name == "typeIs" || name == "kindIs") {
    if (first.text() == "string") return second.is_string();
    if (first.text() == "map") return second.is_object();
    if (first.text() == "slice") return second.is_array();
    if (first.text() == "invalid") return !second;
    return std::nullopt;
  }
  if (name != "eq" && name != "ne") return std::nullopt;
  const auto is_same = [&](const Term& each) { return each.datum.value.text() == first.text(); };
  return std::ranges::any_of(arguments.subspan(1), is_same) == (name == "eq");
}

Term selected(Arguments arguments, Reading reading) {
  auto result = arguments.front();
  for (const auto& each : arguments.subspan(1)) {
    if (!is_certain(each, reading)) return {};
    const auto& step = each.datum.value;
    result = step.is_string() ? result.field(step.str()) : result.field(static_cast<std::size_t>(step.integer_or(-1)));
  }
  return result;
}

Term collected(bool is_dict, Arguments arguments) {
  Term::Entries entries;
  for (std::size_t at = is_dict ? 1 : 0; at < arguments.size(); at += is_dict ? 2 : 1) {
    if (is_dict && !arguments[at - 1].datum.value.is_string()) return Term::unknown_from(arguments);
    entries.emplace_back(is_dict ? arguments[at - 1].datum.value.str() : "", arguments[at]);
  }
  auto result = Term::dict(std::move(entries));
  result.kind = is_dict ? Term::Kind::Dict : Term::Kind::List;
  return result;
}

}  // namespace

Datum Datum::child(const Path::value_type& step) const {
  return {value_at(value, {step}), key ? std::optional(*key / Path{step}) : std::nullopt, is_fallback};
}

Term Term::dict(Entries entries) {
  return {.kind = Kind::Dict, .entries = std::make_shared<const Entries>(std::move(entries))};
}

Term Term::unknown_from(std::span<const Term> inputs) {
  Piece piece;
  const auto add = [&](const Datum& datum) {
    if (datum.key && !datum.key->empty() && !datum.is_fallback && piece.data.size() < k_most_inputs)
      piece.data.push_back(datum);
  };
  for (const auto& each : inputs) {
    add(each.datum);
    for (const auto& part : each.text) std::ranges::for_each(part.data, add);
  }
  return {.text = {std::move(piece)}};
}

Term Term::field(const Path::value_type& step) const {
  const auto* name = std::get_if<std::string>(&step);
  if (kind == Kind::Data) {
    Term result{Kind::Data, datum.child(step)};
    // The top chart's globals win in every subchart.
    if (is_top_of_values && name != nullptr && *name == "global") result.datum.key = Path{step};
    return result;
  }
  if (kind == Kind::List && name == nullptr && std::get<std::size_t>(step) < entries->size())
    return (*entries)[std::get<std::size_t>(step)].second;
  if (kind != Kind::Dict || name == nullptr) return {};
  const auto found = std::ranges::find(*entries, *name, &Entries::value_type::first);
  return found != entries->end() ? found->second : of({});
}

Sketch Term::printed() const {
  if (kind == Kind::Data) return {{.kind = Piece::Kind::Scalar, .data = {datum}}};
  return kind == Kind::Text || !text.empty() ? text : Sketch(1);
}

std::optional<bool> truth_of(const Term& term, Reading reading) {
  if (term.entries) return !term.entries->empty();
  if (is_certain(term, reading)) return is_truthy(term.datum.value);
  if (term.kind != Term::Kind::Text) return std::nullopt;
  const auto is_there = [](const Piece& piece) { return piece.kind == Piece::Kind::Literal && !piece.is_doubtful; };
  if (std::ranges::any_of(term.text, is_there)) return true;
  return term.text.empty() ? std::optional(false) : std::nullopt;
}

Term call_function(std::string_view name, Arguments arguments, Reading reading) {
  if (name == "dict" || name == "list") return collected(name == "dict", arguments);
  if (arguments.empty()) return {};
  const auto& first = arguments.front();
  const auto& last = arguments.back();
  if (is_among(name, k_transparent) || (name == "print" && arguments.size() == 1)) return last;
  if (is_among(name, k_writers) && last.kind == Term::Kind::Data)
    return text_term({{.kind = Piece::Kind::Tree, .data = {last.datum}}});
  if (name == "tpl") return first;
  if (name == "trim") return trimmed(last);
  if (name == "indent" || name == "nindent") return indented(first, last, name == "nindent");
  if (name == "printf") return formatted(arguments);
  if (name == "default" && arguments.size() == 2) return defaulted(first, last, reading);
  if (name == "or" || name == "and" || name == "coalesce") return first_that_is(name != "and", arguments, reading);
  if (name == "index" || name == "get") return selected(arguments, reading);
  if (const auto truth = truth_of(last, reading)) {
    if (name == "not" || name == "empty") return boolean(!*truth);
    if (name == "ternary" && arguments.size() == 3) return arguments[*truth ? 0 : 1];
  }
  if (name == "omit" && first.kind == Term::Kind::Data) {
    auto result = first;
    for (const auto& each : arguments.subspan(1))
      result.datum.value = result.datum.value.without(each.datum.value.text());
    return result;
  }
  const auto outcome = tested(name, arguments, reading);
  return outcome ? boolean(outcome) : Term::unknown_from(arguments);
}

}  // namespace podfit::helm
