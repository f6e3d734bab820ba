#include "model/storage.hpp"

#include <algorithm>
#include <array>

namespace podfit {
namespace {

/// An in-tree plugin whose work a CSI driver has taken over.
struct Migration {
  std::string_view provisioner;
  std::string_view source;
  std::string_view handle_field;
  std::string_view driver;
};

constexpr std::array<Migration, 4> k_migrations = {{
    {"kubernetes.io/aws-ebs", "awsElasticBlockStore", "volumeID", "ebs.csi.aws.com"},
    {"kubernetes.io/gce-pd", "gcePersistentDisk", "pdName", "pd.csi.storage.gke.io"},
    {"kubernetes.io/azure-disk", "azureDisk", "diskURI", "disk.csi.azure.com"},
    {"kubernetes.io/cinder", "cinder", "volumeID", "cinder.csi.openstack.org"},
}};

Symbol symbol(const Value& value) { return Symbol(value.text()); }

std::vector<Symbol> symbols(const Value& list) {
  std::vector<Symbol> all;
  for (const auto& item : list.items()) all.push_back(symbol(item));
  return all;
}

NamespacedName namespaced_name(const Value& holder) { return {symbol(holder["namespace"]), symbol(holder["name"])}; }

VolumeTraits traits(const Value& object, const Value& size) {
  const auto& spec = object["spec"];
  return {symbol(storage_class_name(object)), symbol(spec["volumeAttributesClassName"]), quantity_of(size).value(),
          symbols(spec["accessModes"]), spec["volumeMode"].text() == "Block"};
}

StorageClass decode_class(const Value& object) {
  auto driver = object["provisioner"].text();
  if (driver == "kubernetes.io/no-provisioner") driver = {};
  const auto* migrated = std::ranges::find(k_migrations, driver, &Migration::provisioner);
  return {Symbol(migrated == k_migrations.end() ? driver : migrated->driver),
          object["volumeBindingMode"].text() == "WaitForFirstConsumer",
          NodeSelector::from_topologies(object["allowedTopologies"])};
}

}  // namespace

const Value& storage_class_name(const Value& object) {
  const auto& annotation = object["metadata"]["annotations"]["volume.beta.kubernetes.io/storage-class"];
  return annotation ? annotation : object["spec"]["storageClassName"];
}

Claim Claim::decode(const Value& claim) {
  const auto& metadata = claim["metadata"];
  const auto& spec = claim["spec"];
  const auto phase = claim["status"]["phase"].text();
  const bool completed = metadata["annotations"]["pv.kubernetes.io/bind-completed"] || phase == "Bound";
  return {.name = namespaced_name(metadata),
          .wants = traits(claim, spec["resources"]["requests"]["storage"]),
          .selector = spec["selector"] ? Selector::decode(spec["selector"]) : Selector(),
          .volume = symbol(spec["volumeName"]),
          .selected_node = symbol(metadata["annotations"]["volume.kubernetes.io/selected-node"]),
          .bound = completed && !spec["volumeName"].empty(),
          .lost = phase == "Lost",
          .terminating = static_cast<bool>(metadata["deletionTimestamp"]),
          .written = spec.span() ? claim : Value()};
}

bool Claim::is_single_pod() const {
  return std::ranges::any_of(wants.access_modes, [](Symbol mode) { return mode == "ReadWriteOncePod"; });
}

Volume Volume::decode(const Value& volume) {
  const auto& spec = volume["spec"];
  const auto phase = volume["status"]["phase"].text();
  Volume decoded{.name = symbol(volume["metadata"]["name"]),
                 .labels = Labels(volume["metadata"]["labels"]),
                 .offers = traits(volume, spec["capacity"]["storage"]),
                 .nodes = NodeSelector::decode(spec["nodeAffinity"]["required"]),
                 .claim = namespaced_name(spec["claimRef"]),
                 .available = phase != "Released" && phase != "Failed" && !volume["metadata"]["deletionTimestamp"],
                 .driver = symbol(spec["csi"]["driver"]),
                 .handle = symbol(spec["csi"]["volumeHandle"])};
  for (const auto& migration : k_migrations) {
    if (!spec[migration.source]) continue;
    decoded.driver = Symbol(migration.driver);
    decoded.handle = symbol(spec[migration.source][migration.handle_field]);
  }
  return decoded;
}

bool Volume::suits(const Claim& wanted) const {
  const auto& wants = wanted.wants;
  if (!available || offers.bytes < wants.bytes || offers.block != wants.block) return false;
  if (offers.attributes_class != wants.attributes_class) return false;
  if (!claim.second.empty()) return claim == wanted.name;
  const auto offered = [&](Symbol mode) { return std::ranges::count(offers.access_modes, mode) > 0; };
  return offers.class_name == wants.class_name && wanted.selector.matches(labels) &&
         std::ranges::all_of(wants.access_modes, offered);
}

bool Storage::holds_kind(std::string_view kind) {
  return kind == "PersistentVolumeClaim" || kind == "PersistentVolume" || kind == "StorageClass" ||
         kind == "CSIDriver" || kind == "CSIStorageCapacity" || kind == "CSINode" || kind == "VolumeAttachment";
}

void Storage::put(const Value& object, UndoLog& undo) {
  const auto kind = object["kind"].text();
  const auto name = namespaced_name(object["metadata"]);
  const auto& spec = object["spec"];
  if (kind == "PersistentVolumeClaim") {
    undo.assign(claims, name, Claim::decode(object));
  } else if (kind == "PersistentVolume") {
    undo.assign(volumes, name.second, Volume::decode(object));
  } else if (kind == "StorageClass") {
    undo.assign(classes, name.second, decode_class(object));
  } else if (kind == "CSIDriver") {
    undo.assign(tracks_capacity, name.second, spec["storageCapacity"].is_true());
  } else if (kind == "CSIStorageCapacity") {
    const auto bytes = quantity_of(object[object["maximumVolumeSize"] ? "maximumVolumeSize" : "capacity"]).value();
    undo.assign(capacities, name,
                {symbol(object["storageClassName"]), Selector::decode(object["nodeTopology"]), bytes});
  } else if (kind == "CSINode") {
    std::vector<NodeDriver> drivers;
    for (const auto& each : spec["drivers"].items()) {
      drivers.push_back(
          {symbol(each["name"]), each["allocatable"]["count"].integer_or(-1), symbols(each["topologyKeys"])});
    }
    undo.assign(node_drivers, name.second, std::move(drivers));
  } else if (kind == "VolumeAttachment") {
    const auto* known = find_in(attached_volumes, symbol(spec["nodeName"]));
    auto attached = known != nullptr ? *known : std::vector<Symbol>();
    attached.push_back(symbol(spec["source"]["persistentVolumeName"]));
    undo.assign(attached_volumes, symbol(spec["nodeName"]), std::move(attached));
  }
}

void Storage::erase(const Value& object, UndoLog& undo) {
  const auto kind = object["kind"].text();
  const auto name = namespaced_name(object["metadata"]);
  if (kind == "PersistentVolumeClaim") undo.erase(claims, name);
  if (kind == "PersistentVolume") undo.erase(volumes, name.second);
  if (kind == "StorageClass") undo.erase(classes, name.second);
  if (kind == "CSIDriver") undo.erase(tracks_capacity, name.second);
}

const NodeDriver* Storage::driver_on(Symbol node, Symbol driver) const {
  const auto* drivers = find_in(node_drivers, node);
  if (drivers == nullptr) return nullptr;
  const auto found = std::ranges::find(*drivers, driver, &NodeDriver::driver);
  return found == drivers->end() ? nullptr : &*found;
}

}  // namespace podfit
