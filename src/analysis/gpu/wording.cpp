#include "analysis/gpu/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"

namespace podfit::gpu {
namespace {

struct Explanation {
  std::string_view rule;
  std::string_view why;
  std::string_view help;
};

Explanation explanation_of(Concern::Kind kind) {
  using Kind = Concern::Kind;
  constexpr std::string_view k_vllm_why =
      "vLLM takes its share of the whole card as it starts (0.9 unless set), whoever else is there. The tenant that "
      "comes last finds too little, and crashes in a loop.";
  constexpr std::string_view k_vllm_help =
      "set --gpu-memory-utilization so that the shares on a card add up to about 0.9, or give each instance a card";
  switch (kind) {
    case Kind::LargerThanCard:
      return {"gpu-memory-exceeds-card",
              "The scheduler compares the declaration with the node's total, so the pod gets a node. Its memory must "
              "come from one card, and it fails with CUDA out of memory once it needs more than that has.",
              "move it to larger cards, split the model over whole cards, or make the model smaller"};
    case Kind::ExceedsCard:
      return {
          "gpu-memory-exceeds-card",
          "The scheduler adds GPU memory up over the node, but a pod's memory comes from one card. The pods start, "
          "and under load whichever allocates last fails with CUDA out of memory. Kubernetes shows no OOMKilled.",
          "run fewer pods on each node, add cards, or let a scheduler that counts by card place them, such as HAMi"};
    case Kind::MayExceedCard:
      return {"gpu-memory-may-exceed-card",
              "Other assignments fit. Nothing picks the card by its free memory and nothing records the choice, so "
              "the same pods can work today and run out of memory after a restart.",
              "size the pods so that any that can meet on a card fit it, or use a scheduler that counts by card, such "
              "as HAMi"};
    case Kind::VllmExceedsCard:
    case Kind::VllmMayExceedCard:
      return {"gpu-vllm-overcommitted", k_vllm_why, k_vllm_help};
    case Kind::NotEnforced:
      return {"gpu-memory-not-enforced",
              "A declared amount is a planning hint: it steers placement and limits nothing. When a card is full, the "
              "next tenant to allocate fails, which need not be the one that grew. The kubelet evicts nobody for it.",
              "have memory enforced with MIG, MPS or HAMi, or cap it inside each application and leave headroom"};
    case Kind::Undeclared:
      return {"gpu-memory-undeclared",
              "A slot is a turn on the card, and no part of its memory. The ledger counts this tenant as nothing, so "
              "the headroom that it shows is more than there is.",
              "measure its peak, and declare that in an extended resource for GPU memory that the nodes offer"};
    case Kind::Headroom:
      return {"gpu-headroom",
              "The driver keeps part of a card, each process adds a CUDA context, and use grows with batch size and "
              "input length. What is left undeclared has to cover all three.",
              "move a tenant to another card, or lower declarations that are above the measured peak"};
    case Kind::Density:
      return {"gpu-density",
              "Tenants share the card's compute and memory bandwidth, so each one adds to the latency of all. A fault "
              "of the card stops them all at once.",
              "offer fewer slots for each card, or add cards"};
    case Kind::ServingWithTraining:
      return {"gpu-serving-with-training",
              "Training keeps a card busy and its allocator keeps what it takes. Nothing holds it to a share here, so "
              "the service slows down, and may find no memory when it restarts.",
              "give training a pool of its own with a taint, or divide the card with MIG"};
    case Kind::SeveralSlots:
      return {"gpu-several-slots",
              "Slots may all be of one card, and bring no more memory or compute than one. Where the device plugin has "
              "failRequestsGreaterThanOne, and on GKE, the pod is scheduled and fails with UnexpectedAdmissionError.",
              "ask for 1, or select nodes whose cards are not shared"};
    case Kind::NoPriorityOrder:
      return {"gpu-no-priority-order",
              "When slots run out, a pod can displace only one of lower priority, so the workload that matters most "
              "waits like any other. Priority does not decide who runs out of memory.",
              "give the workloads that must run a higher PriorityClass than those that can wait"};
    case Kind::Unevaluated:
      break;
  }
  return {"not-evaluated", {}, {}};
}

}  // namespace

std::string memory_text(std::int64_t bytes) { return readable_amount("memory", bytes); }

std::string memory_text(double bytes) {
  return memory_text(static_cast<std::int64_t>(std::clamp(std::round(bytes), 0.0, 0x1p62)));
}

std::string scheme_phrase(Scheme scheme) {
  return scheme == Scheme::HandMade ? "a hand-made resource" : std::string(to_string(scheme));
}

std::vector<Detail::Row> card_rows(const NodeLedger& node, const std::vector<Card>& cards) {
  std::vector<Detail::Row> rows;
  for (const auto& card : cards) {
    if (card.tenants.empty()) continue;
    std::vector<std::string> names;
    for (const auto place : card.tenants) {
      const auto& tenant = node.tenants[place];
      names.push_back(fmt::format("{}/{} ({})", tenant.namespace_name, tenant.name,
                                  tenant.declared ? memory_text(*tenant.declared) : "undeclared"));
    }
    rows.push_back({"card " + card.id, fmt::format("{} of {}: {}", memory_text(card.declared),
                                                   card.memory ? memory_text(*card.memory) : "?", abridged(names, 4))});
  }
  return rows;
}

std::string_view rule_of(Concern::Kind kind) { return explanation_of(kind).rule; }

Finding finding_of(std::vector<const Concern*>& concerns) {
  std::ranges::stable_sort(concerns, std::greater(),
                           [](const Concern* each) { return std::pair(each->severity, each->excess); });
  const auto& worst = *concerns.front();
  const auto [rule, why, help] = explanation_of(worst.kind);
  Finding finding{
      .rule = std::string(rule), .severity = worst.severity, .message = worst.fact, .help = std::string(help)};
  std::set<std::string> distinct;
  for (const auto* concern : concerns) distinct.insert(concern->node->name);
  if (!why.empty()) finding.details.push_back({std::string(why)});
  if (!worst.evidence.rows.empty()) finding.details.push_back(worst.evidence);
  if (worst.kind == Concern::Kind::NotEnforced || worst.kind == Concern::Kind::Unevaluated) {
    finding.message += fmt::format(" ({})", abridged(std::vector(distinct.begin(), distinct.end()), 2));
    if (!worst.node->evidence.empty())
      finding.details.push_back({fmt::format("The scheme of {} shows in {}.", worst.node->name, worst.node->evidence)});
  } else if (distinct.size() > 1) {
    distinct.erase(worst.node->name);
    finding.message += fmt::format(" (likewise on {})", counted(std::ssize(distinct), "more node"));
    finding.details.push_back(
        {fmt::format("Likewise on {}.", abridged(std::vector(distinct.begin(), distinct.end()), 8))});
  }
  return finding;
}

}  // namespace podfit::gpu
