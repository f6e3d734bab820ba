#pragma once

#include <memory>
#include <span>

#include "loadtest/plan.hpp"
#include "loadtest/tally.hpp"

namespace podfit::loadtest {

/// Sends requests from one thread, over connections that it keeps open. It follows no redirect and uses no proxy.
class HttpLoad {
 public:
  /// An error if the process may not open as many connections as the plan needs.
  static Result<HttpLoad> open(const Plan& plan, Budget& budget);

  /// Sends for `seconds`, or until errors mount, and then awaits the answers. There is a tally for each endpoint.
  std::vector<Tally> run(std::span<const Endpoint* const> endpoints, const Level& level, double seconds);
  /// One request. It gives the start of the answer, or a cause that holds no secret.
  Result<std::string> ask(const Endpoint& endpoint, std::int64_t batch);

 private:
  struct Close {
    void operator()(void* multi) const;
  };

  HttpLoad(const Plan& plan, Budget& budget);

  const Plan* m_plan;
  Budget* m_budget;
  std::unique_ptr<void, Close> m_multi;
};

/// What the server said of its first failure, on one line and with no secret.
std::string complaint_of(const Endpoint& endpoint, const Tally& tally);

}  // namespace podfit::loadtest
