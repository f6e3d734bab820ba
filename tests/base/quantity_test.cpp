#include "base/quantity.hpp"

#include <limits>

#include "support/property.hpp"

namespace podfit {
namespace {

using Rows = std::initializer_list<std::pair<std::string_view, std::string_view>>;

Quantity q(std::string_view text) { return Quantity::parse(text).value(); }

TEST(Quantity, PrintsAsKubectlDoes) {
  for (const auto& [text, printed] : Rows{{"0", "0"},
                                          {"-0", "0"},
                                          {"0.1", "100m"},
                                          {".5", "500m"},
                                          {"1000", "1k"},
                                          {"1024", "1024"},
                                          {"1000m", "1"},
                                          {"1.5", "1500m"},
                                          {"-1.5", "-1500m"},
                                          {"1000000000", "1G"},
                                          {"1e9", "1e9"},
                                          {"1e1", "10"},
                                          {"1.5e3", "1500"},
                                          {"1e-10", "1e-9"},
                                          {"0.0000000001", "1n"},
                                          {"1.5Gi", "1536Mi"},
                                          {"1024Ki", "1Mi"},
                                          {"0.1Gi", "107374182400m"},
                                          {"0.5Ki", "512"},
                                          {"8Ei", "9223372036854775807"},
                                          {" 1", "1"},
                                          {"Ki", "0"},
                                          {"+8Ki", "8Ki"}}) {
    EXPECT_EQ(q(text).str(), printed) << text;
  }
}

TEST(Quantity, EchoesWhatKubernetesTakesForCanonical) {
  for (const auto* text : {"1.500", "+1", "01", "1.", "1.k", "1E3", "1e+3", "+1Ki", "01Mi", "1.Ti"}) {
    EXPECT_EQ(q(text).str(), text);
  }
  EXPECT_EQ((q("+1Ki") + q("0")).str(), "1Ki");
}

TEST(Quantity, RefusesInTheServersWords) {
  constexpr std::string_view k_format =
      "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";
  constexpr std::string_view k_suffix = "unable to parse quantity's suffix";
  for (const auto& [text, message] : Rows{{"", k_format},
                                          {"1GB", k_format},
                                          {"1 m", k_format},
                                          {"1..", k_format},
                                          {"1e1.5", k_format},
                                          {"1K", k_suffix},
                                          {"1e", k_suffix},
                                          {"1ki", k_suffix}}) {
    const auto quantity = Quantity::parse(text);
    ASSERT_FALSE(quantity) << text;
    EXPECT_EQ(quantity.error().message, message) << text;
  }
}

TEST(Quantity, RoundsAwayFromZero) {
  EXPECT_EQ(q("1001m").value(), 2);
  EXPECT_EQ(q("-1001m").value(), -2);
  EXPECT_EQ(q("1n").milli(), 1);
  EXPECT_EQ(q("1.0001").rounded_to_milli().str(), "1001m");
}

TEST(Quantity, SaturatesInsteadOfOverflowing) {
  constexpr auto k_most = std::numeric_limits<std::int64_t>::max();
  EXPECT_EQ(q("1e2000000000"), q("1e27"));
  EXPECT_EQ(q("1e27").value(), k_most);
  EXPECT_EQ(q("1e27") + q("1e27"), q("1e27"));
  EXPECT_EQ(q("-1e27").times(k_most), q("-1e27"));
}

TEST(Quantity, ASumTakesTheFormatOfItsFirstTermThatIsNotZero) {
  EXPECT_EQ((q("1Gi") + q("1048576")).str(), "1025Mi");
  EXPECT_EQ((q("1048576") + q("1Gi")).str(), "1074790400");
  EXPECT_EQ((Quantity() + q("1Gi")).str(), "1Gi");
}

TEST(Quantity, ReadsBackWhatItPrints) {
  check_property([](std::int32_t whole, std::uint16_t fraction) {
    const std::string suffix = *rc::gen::element("", "n", "m", "k", "G", "Ki", "Gi", "e-4", "e5");
    const auto quantity = q(std::to_string(whole) + '.' + std::to_string(fraction) + suffix).times(1);
    RC_ASSERT(q(quantity.str()) == quantity);
  });
}

TEST(Quantity, ArithmeticAgreesWithIntegers) {
  check_property([](std::int32_t first, std::int32_t second) {
    const std::int64_t a = first;
    const std::int64_t b = second;
    RC_ASSERT((Quantity::of_milli(a) + Quantity::of_milli(b)).milli() == a + b);
    RC_ASSERT((Quantity::of(a) - Quantity::of(b)).value() == a - b);
    RC_ASSERT(Quantity::of_milli(a).times(b).milli() == a * b);
    RC_ASSERT((Quantity::of(a) < Quantity::of(b)) == (a < b));
  });
}

}  // namespace
}  // namespace podfit
