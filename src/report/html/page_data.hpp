#pragma once

#include "document/value.hpp"
#include "report/report.hpp"

namespace podfit {

/// All that the page's scripts read, with every text printable. `page/data.d.ts` describes it.
Value page_data(const CheckResult& result, const ReportOptions& options);

/// The members of `page_data` that are about nodes: `clusters`, `maps`, `grids`, `nodeNames` and `nodeLists`.
Value page_nodes(const CheckResult& result);

}  // namespace podfit
