#include "base/text.hpp"

#include <array>

#include "base/span.hpp"
#include "base/symbol.hpp"
#include "support/property.hpp"

namespace podfit {
namespace {

TEST(Text, QuotesAsGoDoes) { EXPECT_EQ(quote("a\"\\\n\x1b\x7f é"), R"("a\"\\\n\x1b\x7f é")"); }

TEST(Text, TrimsAndLowersOnlyAscii) {
  EXPECT_EQ(trim(" \t a b\r\n"), "a b");
  EXPECT_EQ(trim(" \n"), "");
  EXPECT_EQ(lowercase("Pod-É"), "pod-É");
}

TEST(Text, JoinUndoesSplit) {
  check_property([] {
    const auto text = *rc::gen::container<std::string>(rc::gen::element('a', ','));
    const auto views = split(text, ',');
    RC_ASSERT(join(std::vector<std::string>(views.begin(), views.end()), ",") == text);
  });
}

TEST(Text, CountsAndAbridges) {
  const std::vector<std::string> names = {"a", "b", "c", "d"};
  EXPECT_EQ(counted(1, "pod"), "1 pod");
  EXPECT_EQ(counted(0, "pod"), "0 pods");
  EXPECT_EQ(abridged({}), "");
  EXPECT_EQ(abridged(std::span(names).first(1)), "a");
  EXPECT_EQ(abridged(std::span(names).first(3)), "a, b and c");
  EXPECT_EQ(abridged(names, 2), "a, b and 2 more");
}

TEST(Text, ParsesOnlyWholeIntegers) {
  EXPECT_EQ(parse_integer("-42"), -42);
  for (const auto* text : {"", "1x", " 1", "1.0", "9223372036854775808"}) EXPECT_FALSE(parse_integer(text)) << text;
}

TEST(Text, SuggestsOnlyANearWord) {
  constexpr std::array<std::string_view, 3> k_words = {"resources", "replicas", "name"};
  EXPECT_EQ(nearest("resoruces", k_words), "resources");
  EXPECT_EQ(nearest("Replica", k_words), "replicas");
  EXPECT_EQ(nearest("nmae", k_words), "name");
  EXPECT_EQ(nearest("image", k_words), std::nullopt);
}

TEST(Text, ParsesOnlyTimesInUtc) {
  EXPECT_EQ(parse_time("1970-01-01T00:00:00Z"), 0);
  EXPECT_EQ(parse_time("2024-02-29T12:34:56.789Z"), 1709210096);
  for (const auto* text : {"", "2024-02-29", "2023-02-29T00:00:00Z", "2024-01-01T24:00:00Z", "2024-01-01Txx:00:00Z",
                           "2024-01-01T00:00:00+02:00"}) {
    EXPECT_EQ(parse_time(text), std::nullopt) << text;
  }
}

TEST(Symbol, IsEqualAndOrderedByText) {
  const Symbol later("zebra");
  EXPECT_EQ(later, Symbol(std::string("zeb") + "ra"));
  EXPECT_LT(Symbol("aardvark"), later);
  EXPECT_EQ(Symbol(""), Symbol());
}

TEST(SourceFile, GivesLinesAndPlaces) {
  const SourceFile file("a.yaml", "one\r\né: x\n");
  EXPECT_EQ(file.line(1), "one");
  EXPECT_EQ(file.line(3), "");
  EXPECT_EQ(to_string(Span{&file, 9, 10}), "a.yaml:2:4");
  EXPECT_EQ(to_string(Span{&file, 11, 11}), "a.yaml:3:1");
  EXPECT_EQ(to_string(Span()), "");
}

TEST(SourceFile, CountsColumnsInCharactersOnLinesOfAnyLength) {
  check_property([](std::uint8_t above, std::uint8_t before) {
    const std::size_t characters = std::size_t{before} * 8;
    std::string text(above, '\n');
    for (std::size_t count = 0; count < characters; ++count) text += count % 3 == 0 ? "€" : "a";
    const auto position = SourceFile("a", text + "é\n").position(text.size());
    RC_ASSERT(position.line == above + 1U);
    RC_ASSERT(position.column == characters + 1);
  });
}

}  // namespace
}  // namespace podfit
