#include "source/total_limit.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace podfit {
namespace {

TEST(TotalLimit, CountsTheValuesOfAllFiles) {
  const auto thousand = Value::array(std::vector(999, Value::null()));
  const std::vector documents(3000, thousand);
  TotalLimit total;
  EXPECT_TRUE(total.add({"a.yaml", ""}, documents));
  EXPECT_TRUE(total.add({"b.yaml", ""}, documents));
  const auto third = total.add({"c.yaml", ""}, documents);
  ASSERT_FALSE(third);
  EXPECT_TRUE(third.error().message.starts_with("c.yaml: with this file, the manifests are past the total limit"));
}

TEST(TotalLimit, CountsTheBytesOfAllFiles) {
  const SourceFile file("a.yaml", std::string(std::size_t{1} << 20, ' '));
  TotalLimit total;
  for (int mebibytes = 0; mebibytes < 256; ++mebibytes) ASSERT_TRUE(total.add(file, {}));
  EXPECT_FALSE(total.add(file, {}));
}

}  // namespace
}  // namespace podfit
