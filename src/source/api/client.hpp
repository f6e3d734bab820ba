#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit::api {

/// The flags that mean what they mean to kubectl. All may be empty.
struct ClientOptions {
  std::string kubeconfig;
  std::string context;
  std::string as_user;
  std::vector<std::string> as_groups;
  std::string request_timeout;
};

/// A kind as the server's discovery describes it.
struct Resource {
  std::string api_version;
  std::string kind;
  std::string plural;
  bool namespaced = false;
};

struct Reply {
  int status = 0;
  Value body;  ///< The object, or a `Status` with the server's `message` and `reason`.
  std::vector<std::string> warnings = {};

  bool is_ok() const { return status >= 200 && status < 300; }
};

struct ListRequest {
  Resource resource;
  std::string namespace_name = {};  ///< Empty for all.
  std::string field_selector = {};
};

enum class Listed { Whole, Forbidden, NotServed };

/// A client that can read and send dry runs, and nothing else. An `Error` means that the server could not be reached,
/// refused the login, or kept failing. No error holds a credential.
class Client {
 public:
  /// Reads the kubeconfig, and sends nothing yet.
  static Result<std::unique_ptr<Client>> create(const ClientOptions& options);
  virtual ~Client() = default;

  virtual const std::string& context() const = 0;
  /// The context's, or `default`.
  virtual const std::string& default_namespace() const = 0;

  /// `v1.34.3`.
  virtual Result<std::string> server_version() = 0;
  /// Nothing if the server does not serve the kind in that version.
  virtual Result<std::optional<Resource>> discover(std::string_view api_version, std::string_view kind) = 0;

  /// `visit` gets the JSON of each page, and only once the list is whole: a restart never shows.
  virtual Result<Listed> list(const ListRequest& request, const std::function<Result<>(std::string_view)>& visit) = 0;
  /// 403 and 404 are replies, not errors.
  virtual Result<Reply> get(const Resource& resource, std::string_view namespace_name, std::string_view name) = 0;
  /// A POST with `dryRun=All`. Any `Status` but a refused login is a reply, since a failing webhook gives a 500.
  virtual Result<Reply> dry_run(const Resource& resource, const Value& object) = 0;
};

}  // namespace podfit::api
