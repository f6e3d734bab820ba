#include <gtest/gtest.h>

#include "source/kustomize/patches.hpp"
#include "support/yaml_value.hpp"

namespace podfit::kustomize {
namespace {

TEST(SelectorText, ComparesNumbersAndTakesAnySpace) {
  const auto labels = yaml_value("{app: web, tier: '5'}");
  for (const auto* selector : {"tier>4", "tier < 10", "tier>-1,app", "app\tin\t(web, db)", "app\n!= db"})
    EXPECT_TRUE(fits_selector(labels, selector)) << selector;
  for (const auto* selector : {"tier>5", "tier<5", "app>1", "absent<1", "app\tnotin (web)"})
    EXPECT_FALSE(fits_selector(labels, selector)) << selector;
}

}  // namespace
}  // namespace podfit::kustomize
