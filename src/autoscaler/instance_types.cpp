#include "autoscaler/instance_types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "autoscaler/requirements.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "document/settings_reader.hpp"
#include "model/amount_limit.hpp"

namespace podfit::autoscaler {
namespace {

constexpr std::int64_t k_version = 1;
constexpr std::int64_t k_default_pods = 110;

std::string aws_label(std::string_view name) { return "karpenter.k8s.aws/instance-" + std::string(name); }

/// Turns one entry of `aws ec2 describe-instance-types` into one of podfit's own.
class AwsEntry {
 public:
  AwsEntry(const Value& info, SettingsReader& reader) : m_info(info), m_reader(reader) {}

  Value convert() {
    if (!m_info["InstanceType"].is_string()) m_reader.refuse(m_info, "this entry has no InstanceType");
    const auto cpus = number(m_info["VCpuInfo"]["DefaultVCpus"], "VCpuInfo.DefaultVCpus");
    const auto memory = number(m_info["MemoryInfo"]["SizeInMiB"], "MemoryInfo.SizeInMiB");
    const auto& processor = m_info["ProcessorInfo"];
    const auto& architectures = processor["SupportedArchitectures"];
    if (architectures.items().empty())
      m_reader.refuse(m_info, "this entry has no ProcessorInfo.SupportedArchitectures");
    // Macs, which Karpenter does not launch.
    if (!architectures.contains("x86_64") && !architectures.contains("arm64")) return {};
    label("hypervisor", m_info["Hypervisor"]);
    label("cpu-manufacturer", processor["Manufacturer"]);
    label("encryption-in-transit-supported", m_info["NetworkInfo"]["EncryptionInTransitSupported"]);
    if (m_info["EbsInfo"]["EbsOptimizedSupport"].text() == "default")
      label("ebs-bandwidth", m_info["EbsInfo"]["EbsOptimizedInfo"]["MaximumBandwidthInMbps"]);
    const auto& disks = m_info["InstanceStorageInfo"]["TotalSizeInGB"];
    if (m_info["InstanceStorageInfo"]["NvmeSupport"].text() != "unsupported") label("local-nvme", disks);
    add_devices();
    return Value::object({{"name", m_info["InstanceType"]},
                          {"cpu", Value::integer(cpus)},
                          {"memory", Value::string(fmt::format("{}Mi", memory))},
                          {"architecture", Value::string(architectures.contains("x86_64") ? "amd64" : "arm64")},
                          {"pods", Value::integer(pods())}},
                         m_info.span())
        .with("localStorage", disks ? Value::string(fmt::format("{}G", number(disks, "TotalSizeInGB"))) : Value())
        .with("resources", m_resources)
        .with("labels", m_labels);
  }

 private:
  std::int64_t number(const Value& value, std::string_view field) {
    const auto found = value.integer_or(-1);
    if (found >= 0 && found <= INT32_MAX) return found;
    m_reader.refuse(value ? value : m_info, fmt::format("expected a whole number for {}", field));
    return 1;
  }

  /// Pods get their addresses from the default network card alone.
  std::int64_t pods() {
    const auto& network = m_info["NetworkInfo"];
    const auto& card =
        network["NetworkCards"].at(static_cast<std::size_t>(network["DefaultNetworkCardIndex"].integer_or(0)));
    const auto interfaces =
        number((card ? card : network)["MaximumNetworkInterfaces"], "NetworkInfo.MaximumNetworkInterfaces");
    return (interfaces * (number(network["Ipv4AddressesPerInterface"], "NetworkInfo.Ipv4AddressesPerInterface") - 1)) +
           2;
  }

  void label(std::string_view name, const Value& value) {
    auto text = lowercase(value.text());
    std::ranges::replace(text, ' ', '-');
    if (value) m_labels = m_labels.with(aws_label(name), Value::string(text));
  }

  void count(std::string_view resource, std::int64_t more) {
    const auto total = m_resources[resource].integer_or(0) + std::min<std::int64_t>(more, INT32_MAX);
    if (total > 0) m_resources = m_resources.with(resource, Value::integer(total));
  }

  void add_devices() {
    constexpr std::pair<std::string_view, std::string_view> k_makers[] = {
        {"NVIDIA", "nvidia.com/gpu"}, {"AMD", "amd.com/gpu"}, {"Habana", "habana.ai/gaudi"}};
    const auto gpus = m_reader.list(m_info["GpuInfo"]["Gpus"]);
    for (const auto& gpu : gpus) {
      for (const auto& [maker, resource] : k_makers) {
        if (gpu["Manufacturer"].text() == maker) count(resource, number(gpu["Count"], "Count"));
      }
      if (gpus.size() > 1) continue;
      label("gpu-name", gpu["Name"]);
      label("gpu-manufacturer", gpu["Manufacturer"]);
      label("gpu-count", gpu["Count"]);
      label("gpu-memory", gpu["MemoryInfo"]["SizeInMiB"]);
    }
    for (const auto& device : m_reader.list(m_info["NeuronInfo"]["NeuronDevices"])) {
      const auto devices = number(device["Count"], "Count");
      count("aws.amazon.com/neuron", devices);
      count("aws.amazon.com/neuroncore", devices * number(device["CoreInfo"]["Count"], "CoreInfo.Count"));
      label("accelerator-name", device["Name"]);
      label("accelerator-manufacturer", Value::string("aws"));
      label("accelerator-count", device["Count"]);
    }
    if (const auto& efa = m_info["NetworkInfo"]["EfaInfo"]["MaximumEfaInterfaces"])
      count("vpc.amazonaws.com/efa", number(efa, "MaximumEfaInterfaces"));
  }

  const Value& m_info;
  SettingsReader& m_reader;
  Value m_labels;
  Value m_resources;
};

void check_amount(const Value& value, SettingsReader& reader) {
  const auto quantity = Quantity::parse(value.text());
  if (value && (!quantity || quantity->is_negative() || *quantity > Quantity::of(k_largest_amount)))
    reader.refuse(value, "expected an amount here, such as 4, 500m or 16Gi");
}

void check_entry(const Value& entry, SettingsReader& reader) {
  constexpr std::string_view k_architectures[] = {"amd64", "arm64"};
  reader.fields(entry, {"name", "cpu", "memory", "architecture", "pods", "localStorage", "resources", "allocatable",
                        "labels", "zones", "price"});
  for (const auto* field : {"cpu", "memory", "pods", "localStorage", "price"}) check_amount(entry[field], reader);
  if (reader.text(entry["name"]).empty()) reader.refuse(entry, "this instance type has no name");
  for (const auto* field : {"cpu", "memory"}) {
    if (quantity_of(entry[field]).is_zero()) reader.refuse(entry, fmt::format("this instance type has no {}", field));
  }
  if (quantity_of(entry["memory"]).value() < 64 * k_mebibyte)
    reader.refuse(entry["memory"], "this is too little memory for a node; give it a unit, as in 16Gi");
  if (entry["architecture"]) reader.choice(entry["architecture"], k_architectures);
  for (const std::string_view field : {"resources", "allocatable", "labels"}) {
    if (entry[field] && !entry[field].is_object()) reader.refuse(entry[field], "expected a mapping here");
    for (const auto& [key, value] : entry[field].members()) {
      if (field == "labels") {
        reader.text(value);
      } else {
        check_amount(value, reader);
      }
      if (field == "resources" && (key == "cpu" || key == "memory" || key == "pods"))
        reader.refuse(value, fmt::format("{} belongs beside the name, not under resources", key));
    }
  }
  for (const auto& zone : reader.list(entry["zones"])) reader.text(zone);
}

void set_aws_label(Labels& labels, std::string_view name, std::string_view value) {
  labels.set(Symbol(aws_label(name)), Symbol(value));
}

Labels implied_labels(const InstanceType& type) {
  auto labels = labels_implied_by(type.name);
  set_aws_label(labels, "cpu", std::to_string(type.millicores / 1000));
  set_aws_label(labels, "memory", std::to_string(type.memory / k_mebibyte));
  for (const auto& [resource, amount] : type.devices) {
    if (resource != "nvidia.com/gpu" && resource != "amd.com/gpu") continue;
    set_aws_label(labels, "gpu-count", std::to_string(amount));
    set_aws_label(labels, "gpu-manufacturer", split(resource.text(), '.').front());
  }
  return labels;
}

InstanceType decode_entry(const Value& entry) {
  const auto& keys = label_keys();
  InstanceType type{.name = Symbol(entry["name"].text()),
                    .millicores = quantity_of(entry["cpu"]).milli(),
                    .memory = quantity_of(entry["memory"]).value(),
                    .pods = entry["pods"] ? quantity_of(entry["pods"]).value() : k_default_pods,
                    .local_storage = quantity_of(entry["localStorage"]).value(),
                    .devices = scheduler_amounts(resource_list(entry["resources"])),
                    .allocatable = scheduler_amounts(resource_list(entry["allocatable"]))};
  type.labels = implied_labels(type);
  type.labels.set(keys.type, type.name);
  type.labels.set(keys.arch, Symbol(entry["architecture"] ? entry["architecture"].text() : "amd64"));
  for (const auto& [key, value] : entry["labels"].members()) type.labels.set(Symbol(key), Symbol(value.text()));
  for (const auto& zone : entry["zones"].items()) type.zones.emplace_back(zone.text());
  if (entry["price"]) type.price = static_cast<double>(quantity_of(entry["price"]).times(1000).milli()) / 1e6;
  return type;
}

}  // namespace

Labels labels_implied_by(Symbol type_name) {
  Labels labels;
  const auto parts = split(type_name.text(), '.');
  if (parts.size() != 2) return labels;
  auto family = parts.front();
  set_aws_label(labels, "family", family);
  set_aws_label(labels, "size", parts.back());
  set_aws_label(labels, "capability-flex", family.ends_with("-flex") ? "true" : "false");
  const auto letters = std::min(family.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), family.size());
  set_aws_label(labels, "category", family.substr(0, letters));
  family.remove_prefix(letters);
  if (const auto terabytes = family.find("tb"); family.starts_with('-') && terabytes != std::string_view::npos)
    family.remove_prefix(terabytes + 2);
  set_aws_label(labels, "generation", family.substr(0, family.find_first_not_of("0123456789")));
  return labels;
}

Result<Value> instance_types_object(const Value& document) {
  SettingsReader reader;
  std::vector<Value> entries;
  if (document["InstanceTypes"]) {
    if (!document["NextToken"].empty())
      reader.refuse(document["NextToken"], "this is only one page of the list; ask for it without --max-items");
    for (const auto& info : reader.list(document["InstanceTypes"])) {
      if (auto entry = AwsEntry(info, reader).convert()) entries.push_back(std::move(entry));
    }
  } else if (document["instanceTypes"]) {
    reader.version(document, k_version);
    reader.fields(document, {"apiVersion", "kind", "metadata", "version", "instanceTypes"});
    const auto listed = reader.list(document["instanceTypes"]);
    entries.assign(listed.begin(), listed.end());
  } else {
    reader.refuse(document, "expected instanceTypes, or the output of `aws ec2 describe-instance-types --output json`");
  }
  if (entries.empty()) reader.refuse(document, "this lists no instance type");
  std::set<std::string_view> names;
  for (const auto& entry : entries) {
    check_entry(entry, reader);
    if (!names.insert(entry["name"].text()).second)
      reader.refuse(entry["name"], fmt::format("{} is listed twice", quote(entry["name"].text())));
  }
  return reader.result(Value::object({{"apiVersion", Value::string("podfit/v1")},
                                      {"kind", Value::string("InstanceTypes")},
                                      {"metadata", Value::object({{"name", Value::string("default")}})},
                                      {"version", Value::integer(k_version)},
                                      {"instanceTypes", Value::array(std::move(entries))}}));
}

std::shared_ptr<const std::vector<InstanceType>> decode_instance_types(const Value& object) {
  thread_local std::pair<Value, std::shared_ptr<const std::vector<InstanceType>>> last;
  if (!last.second || !last.first.same_node(object)) {
    std::vector<InstanceType> types;
    for (const auto& entry : object["instanceTypes"].items()) types.push_back(decode_entry(entry));
    last = {object, std::make_shared<const std::vector<InstanceType>>(std::move(types))};
  }
  return last.second;
}

}  // namespace podfit::autoscaler
