#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "analysis/capacity.hpp"
#include "base/text.hpp"
#include "report/capacity.hpp"
#include "report/terminal.hpp"

namespace podfit {
namespace {

using Rows = std::vector<std::vector<std::string>>;

/// Without `--verbose`, a list of nodes, quotas or blockers ends after so many.
constexpr std::size_t k_most_capacity_rows = 12;

double share(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? static_cast<double>(part) * 100 / static_cast<double>(whole) : (part > 0 ? 100 : 0);
}

/// Rounded down, as kubectl does.
std::string percent(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? fmt::format("{}%", static_cast<std::int64_t>(std::min(share(part, whole), 1e15))) : "-";
}

std::string amount(const Figure& figure, std::int64_t value) { return readable_amount(figure.resource.text(), value); }

std::string with_percent(const Figure& figure, std::int64_t part, std::int64_t whole) {
  return fmt::format("{} ({})", amount(figure, part), percent(part, whole));
}

std::string bar(const Figure& figure, int width) {
  const auto filled = std::min(share(figure.requested, figure.allocatable), 100.0) * width / 100;
  std::string out;
  for (int i = 0; i < width; ++i) out += i + 0.5 <= filled ? "█" : "░";
  return out + ' ';
}

bool has_limits(const Figure& figure) { return figure.resource == "cpu" || figure.resource == "memory"; }

/// Storage and huge pages are on most nodes, and matter only once a pod asks for them.
bool is_shown(const Figure& figure) {
  return has_limits(figure) || figure.resource == "pods" || figure.requested > 0 ||
         (figure.allocatable > 0 && is_extended_resource(figure.resource.text()));
}

std::string name_or(Symbol name, std::string_view kind) {
  return name.empty() ? fmt::format("(no {})", kind) : name.str();
}

std::string amounts_text(const std::vector<Amount>& amounts) {
  std::vector<std::string> parts;
  parts.reserve(amounts.size());
  for (const auto& [resource, value] : amounts)
    parts.push_back(fmt::format("{} {}", resource.text(), readable_amount(resource.text(), value)));
  return join(parts, ", ");
}

class Writer {
 public:
  explicit Writer(const ReportOptions& options) : m_options(options) {}

  std::string overview(const CapacityReport& report) {
    m_is_measured = report.total.measured_nodes > 0;
    auto pools = report.pools;
    if (pools.size() > 1) pools.emplace_back(report.total).name = Symbol("(all)");
    groups("pool", pools);
    if (!report.zones.front().name.empty()) groups("zone", report.zones);
    nodes(report);
    ceilings(report.pools);
    largest(report);
    stranded(report);
    quotas(report.quotas);
    if (report.pending_pods > 0) {
      std::vector<Amount> requests;
      requests.reserve(report.pending_requests.size());
      for (const auto& [resource, value] : report.pending_requests) requests.push_back({resource, value});
      section("Pending, with no node", {{counted(report.pending_pods, "pod"), amounts_text(requests)}});
    }
    return std::move(m_out);
  }

  std::string fits(const std::vector<Fit>& fits) {
    for (const auto& fit : fits) {
      if (!fit.count) continue;
      Rows rows = {{"each pod requests", fit.requests.empty() ? "nothing but a pod slot" : amounts_text(fit.requests)}};
      if (fit.requests.empty() && fit.room_on_nodes == 0) rows.clear();
      if (fit.live > 0) rows.push_back({"live, and staying", counted(fit.live, "replica")});
      spread("pool", fit.pools, rows);
      spread("zone", fit.zones, rows);
      spread("node", fit.nodes, rows);
      heading(fmt::format("{}: room for {}{}{}", fit.workload.str(), fit.is_truncated ? "at least " : "", *fit.count,
                          fit.live > 0 ? " more" : ""));
      m_out += table(rows, 2) + '\n';
      next_pod(fit);
    }
    return std::move(m_out);
  }

 private:
  void heading(const std::string& text) { m_out += styled(printable(text), Style::Bold, m_options.colour) + '\n'; }
  void paragraph(const std::string& text) { m_out += "  " + printable(text) + "\n\n"; }

  void section(const std::string& title, const Rows& rows) {
    if (rows.empty()) return;
    heading(title);
    m_out += table(rows, 2) + '\n';
  }

  /// The first row is the header.
  void grid(const Rows& rows) {
    const auto text = table(rows, 0);
    const auto end = text.find('\n');
    m_out += styled(text.substr(0, end), Style::Bold, m_options.colour) + text.substr(end) + '\n';
  }

  std::size_t shown(std::size_t all) const { return m_options.verbose ? all : std::min(all, k_most_capacity_rows); }

  static std::string use_text(const Room& room, const Figure& figure) {
    if (!figure.used) return has_limits(figure) ? "not measured" : "";
    const auto text = with_percent(figure, *figure.used, figure.measured_allocatable);
    return room.measured_nodes == room.nodes
               ? text
               : fmt::format("{} on {} of {} nodes", text, room.measured_nodes, room.nodes);
  }

  void groups(const std::string& kind, const std::vector<Room>& rooms) {
    Rows rows = {
        {kind, "nodes", "resource", "requested", "limits", "allocatable", "free", m_is_measured ? "used" : ""}};
    for (const auto& room : rooms) {
      auto name = name_or(room.name, kind);
      auto count = std::to_string(room.nodes);
      if (room.closed_nodes > 0) count += fmt::format(" ({} closed)", room.closed_nodes);
      for (const auto& figure : room.figures) {
        if (!is_shown(figure)) continue;
        rows.push_back(
            {std::exchange(name, {}), std::exchange(count, {}), figure.resource.str(),
             (m_options.colour ? bar(figure, 10) : "") + with_percent(figure, figure.requested, figure.allocatable),
             figure.resource == "pods" ? "" : with_percent(figure, figure.limits, figure.allocatable),
             amount(figure, figure.allocatable), amount(figure, figure.free),
             m_is_measured ? use_text(room, figure) : ""});
      }
    }
    grid(rows);
  }

  std::vector<std::string> node_row(const NodeRoom& node, const Room& total) const {
    std::vector<std::string> row = {node.room.name.str()};
    const auto& figures = node.room.figures;
    for (std::size_t i = 0; i < figures.size(); ++i) {
      const auto& figure = figures[i];
      if (!is_shown(total.figures[i])) continue;
      auto cell = amount(figure, figure.requested) + '/' + amount(figure, figure.allocatable);
      if (has_limits(figure)) {
        cell = fmt::format("{}{} ({})", m_options.colour ? bar(figure, 5) : "", cell,
                           percent(figure.requested, figure.allocatable));
      }
      row.push_back(figure.allocatable == 0 && figure.requested == 0 ? "-" : cell);
      if (!has_limits(figure)) continue;
      row.push_back(percent(figure.limits, figure.allocatable));
      if (m_is_measured) row.push_back(figure.used ? percent(*figure.used, figure.allocatable) : "?");
    }
    std::vector<std::string> marks;
    if (node.is_cordoned) marks.emplace_back("cordoned");
    if (!node.is_ready) marks.emplace_back("not ready");
    if (marks.empty() && !node.taints.empty()) marks.emplace_back("tainted");
    row.push_back(join(marks, ", "));
    return row;
  }

  void nodes(const CapacityReport& report) {
    std::vector<std::pair<double, const NodeRoom*>> listed;
    for (const auto& node : report.nodes) {
      double fullest = 0;
      for (const auto& figure : node.room.figures)
        fullest = std::max(fullest, share(figure.requested, figure.allocatable));
      listed.emplace_back(fullest, &node);
    }
    const auto count = shown(listed.size());
    if (count < listed.size())
      std::ranges::stable_sort(listed, std::greater(), [](const auto& each) { return each.first; });
    Rows rows = {{count < listed.size() ? "fullest nodes" : "node"}};
    for (const auto& figure : report.total.figures) {
      if (is_shown(figure)) rows[0].push_back(figure.resource.str());
      if (has_limits(figure)) rows[0].emplace_back("limits");
      if (has_limits(figure) && m_is_measured) rows[0].emplace_back("used");
    }
    for (std::size_t i = 0; i < count; ++i) rows.push_back(node_row(*listed[i].second, report.total));
    grid(rows);
    rest(listed.size() - count);
  }

  /// Ends the list that was written last.
  void rest(std::size_t count) {
    if (count > 0) m_out.insert(m_out.size() - 1, fmt::format("and {} more; --verbose lists them all\n", count));
  }

  void ceilings(const std::vector<Room>& pools) {
    Rows rows;
    for (const auto& pool : pools) {
      if (!pool.ceiling) continue;
      std::vector<std::string> parts;
      for (const auto& [resource, limit] : *pool.ceiling) {
        const auto figure = std::ranges::find(pool.figures, resource, &Figure::resource);
        if (figure == pool.figures.end() || !is_shown(*figure)) continue;
        parts.push_back(fmt::format("{} {} ({} requested)", resource.text(), amount(*figure, limit),
                                    percent(figure->requested, limit)));
      }
      rows.push_back({name_or(pool.name, "pool"), parts.empty() ? "with no limit" : "up to " + join(parts, ", ")});
    }
    section("Pools that an autoscaler can grow", rows);
  }

  void largest(const CapacityReport& report) {
    std::vector<std::pair<std::size_t, std::vector<std::string>>> winners;
    for (const auto& [resource, node] : report.largest) {
      const auto known = std::ranges::find(winners, node, [](const auto& each) { return each.first; });
      (known == winners.end() ? winners.emplace_back(node, std::vector<std::string>()) : *known)
          .second.push_back(resource.str());
    }
    Rows rows;
    for (const auto& [place, resources] : winners) {
      const auto& node = report.nodes[place];
      std::vector<Amount> free;
      for (const auto& figure : node.room.figures) {
        if (has_limits(figure) || (is_extended_resource(figure.resource.text()) && figure.free > 0))
          free.push_back({figure.resource, figure.free});
      }
      rows.push_back(
          {"by " + join(resources, ", "), amounts_text(free),
           "on " + node.room.name.str() + (node.taints.empty() ? "" : ", if it tolerates " + join(node.taints, ", "))});
    }
    section("The largest pod that still fits",
            rows.empty() ? Rows{{"none: no node has CPU, memory and a pod slot free"}} : rows);
  }

  void stranded(const CapacityReport& report) {
    std::map<std::pair<std::size_t, Symbol>, std::pair<std::int64_t, std::vector<std::string>>> sums;
    for (const auto& node : report.nodes) {
      for (std::size_t i = 0; i < node.room.figures.size(); ++i) {
        if (node.room.figures[i].stranded == 0) continue;
        auto& [sum, names] = sums[{i, node.exhausted}];
        sum += std::min(node.room.figures[i].stranded, INT64_MAX - sum);
        names.push_back(node.room.name.str());
      }
    }
    Rows rows;
    for (const auto& [key, entry] : sums) {
      const auto& [sum, names] = entry;
      rows.push_back({amounts_text({{report.total.figures[key.first].resource, sum}}),
                      fmt::format("with no {} left, on {}", key.second == "pods" ? "pod slot" : key.second.text(),
                                  abridged(names, m_options.verbose ? names.size() : 3))});
    }
    section("Stranded", rows);
  }

  void quotas(std::vector<QuotaRoom> quotas) {
    if (quotas.empty()) return;
    const auto count = shown(quotas.size());
    // The thousandths of more than 8Pi do not fit 64 bits.
    const auto scaled = [](const QuotaRoom& each) {
      const bool is_huge = std::max(each.used, each.hard).milli() == INT64_MAX;
      return is_huge ? std::pair(each.used.value(), each.hard.value())
                     : std::pair(each.used.milli(), each.hard.milli());
    };
    const auto fullness = [&](const QuotaRoom& each) { return std::apply(share, scaled(each)); };
    if (count < quotas.size()) std::ranges::stable_sort(quotas, std::greater(), fullness);
    Rows rows = {{count < quotas.size() ? "fullest quotas" : "quota", "resource", "used", "hard", "left"}};
    for (const auto& each : std::span(quotas).first(count)) {
      rows.push_back({each.namespace_name + '/' + each.name, each.resource,
                      fmt::format("{} ({})", each.used.str(), std::apply(percent, scaled(each))), each.hard.str(),
                      each.left().str()});
    }
    grid(rows);
    rest(quotas.size() - count);
  }

  void spread(std::string_view kind, const std::map<Symbol, std::int64_t>& counts, Rows& rows) const {
    if (counts.empty() || counts.rbegin()->first.empty()) return;
    std::vector<std::pair<Symbol, std::int64_t>> sorted(counts.begin(), counts.end());
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& each) { return each.second; });
    std::vector<std::string> parts;
    parts.reserve(sorted.size());
    for (const auto& [name, count] : sorted)
      parts.push_back(fmt::format("{} {} {}", count, kind == "node" ? "on" : "in", name_or(name, kind)));
    rows.push_back({fmt::format("by {}", kind), abridged(parts, m_options.verbose ? parts.size() : 6)});
  }

  void next_pod(const Fit& fit) {
    if (!fit.refusals.empty()) {
      paragraph("The next one is refused: " + flowed(fit.refusals.front().message));
      Rows facts;
      for (const auto& refusal : fit.refusals) {
        for (const auto& [subject, text] : refusal.facts) facts.push_back({subject, text});
      }
      if (!facts.empty()) m_out += table(facts, 4) + '\n';
    }
    if (fit.is_quota_bound && fit.room_on_nodes > fit.count)
      return paragraph(fmt::format("The quota binds before the nodes do: they have room for {}.", fit.room_on_nodes));
    if (fit.diagnosis.message.empty()) return;
    paragraph((fit.refusals.empty() ? "The next one stays Pending: " : "Nor would it find a node: ") +
              fit.diagnosis.message);
    const auto& blockers = fit.diagnosis.blockers;
    Rows rows;
    for (const auto& blocker : std::span(blockers).first(shown(blockers.size()))) {
      std::vector<std::string> names;
      std::vector<std::string> details;
      names.reserve(blocker.nodes.size());
      details.reserve(blocker.causes.size());
      for (const auto node : blocker.nodes) names.push_back(node.str());
      for (const auto& cause : blocker.causes) details.push_back(cause.detail);
      rows.push_back({abridged(names, 1), join(details, "; ")});
    }
    if (!rows.empty()) m_out += table(rows, 4) + '\n';
    rest(blockers.size() - rows.size());
    for (const auto& remark : fit.diagnosis.remarks) paragraph(remark);
    if (!fit.growth.empty()) paragraph("Only nodes that exist are counted. For the next one, " + fit.growth);
  }

  const ReportOptions& m_options;
  bool m_is_measured = false;
  std::string m_out;
};

}  // namespace

std::string capacity_text(const CapacityReport& report, const ReportOptions& options) {
  return report.fits.empty() ? Writer(options).overview(report) : Writer(options).fits(report.fits);
}

}  // namespace podfit
