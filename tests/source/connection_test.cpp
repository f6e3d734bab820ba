// What a test of a command cannot reach without a pod, a network or a wait.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "source/api/body.hpp"
#include "source/api/kubeconfig.hpp"
#include "source/api/session.hpp"
#include "source/process.hpp"
#include "support/scratch_folder.hpp"

namespace podfit::api {
namespace {

using End = CommandOutcome::End;
using testing::HasSubstr;

class InCluster : public testing::Test {
 protected:
  InCluster() {
    m_folder.write("token", "token");
    m_folder.write("ca.crt", "authority");
    m_folder.write("namespace", "ml\n");
  }

  Result<Connection> load(const ClientOptions& options = {}) {
    const auto variable = [&](const char* name) { return m_variables[name]; };
    return load_connection(options, {.variable = variable, .account_folder = m_folder.path()});
  }

  ScratchFolder m_folder;
  std::map<std::string, std::string> m_variables{{"KUBERNETES_SERVICE_HOST", "::1"}, {"KUBERNETES_SERVICE_PORT", "7"}};
};

TEST_F(InCluster, UsesThePodsAccountAndNamespace) {
  const auto connection = load().value();
  EXPECT_EQ(connection.server.url.origin(), "https://[::1]:7");
  EXPECT_EQ(connection.server.authority, "authority");
  EXPECT_EQ(Login(connection.user).credential().value().token, "token");
  EXPECT_EQ(connection.namespace_name, "ml");
  m_variables["POD_NAMESPACE"] = "web";
  EXPECT_EQ(load().value().namespace_name, "web");
}

TEST_F(InCluster, YieldsToAKubeconfig) {
  m_variables["KUBECONFIG"] = m_folder.write("config", R"(
current-context: a
contexts: [{name: a, context: {cluster: a}}]
clusters: [{name: a, cluster: {server: "https://127.0.0.1"}}])");
  const auto connection = load().value();
  EXPECT_EQ(connection.server.url.origin(), "https://127.0.0.1:443");
  EXPECT_EQ(connection.user.token_file, "");
  EXPECT_EQ(connection.namespace_name, "default");
}

TEST_F(InCluster, DoesNotStandInForANamedContext) {
  ClientOptions options;
  options.context = "prod";
  EXPECT_THAT(load(options).error().message, HasSubstr("there is no context \"prod\""));
}

TEST_F(InCluster, NeedsAToken) {
  std::filesystem::remove(m_folder.path("token"));
  EXPECT_THAT(load().error().message, HasSubstr("--cluster"));
}

TEST(NoProxy, IsReadAsGoReadsIt) {
  struct Row {
    std::string server;
    std::string no_proxy;
    bool is_direct;
  };
  for (const auto& [server, no_proxy, is_direct] : std::vector<Row>{
           {"localhost", "", true},
           {"127.9.0.1", "", true},
           {"[::1]", "", true},
           {"a.test", "", false},
           {"a.test", "b.test, *", true},
           {"a.test", "A.test", true},
           {"x.a.test", "a.test", true},
           {"xa.test", "a.test", false},
           {"a.test", ".a.test", false},
           {"a.test", "*.a.test", false},
           {"x.a.test", "*.a.test", true},
           {"a.test", "a.test:443", true},
           {"a.test:6443", "a.test:443", false},
           {"a.test", ":443,,/", false},
           {"192.0.2.9", "192.0.2.9:443", true},
           {"192.0.2.9", "2.9", false},
           {"192.0.2.9", "192.0.2.0/28", true},
           {"192.0.2.9", "192.0.2.0/29", false},
           {"192.0.2.9", "192.0.2.9/33,::/0", false},
           {"[2001:db8::9]", "2001:db8:0::9", true},
           {"[2001:db8::9]", "[2001:db8::9]:443", true},
           {"[2001:db8::9]", "2001:db8::/32", true},
           {"[2001:db8::9]", "0.0.0.0/0", false},
       })
    EXPECT_EQ(bypasses_proxy(Url::parse("https://" + server).value(), no_proxy), is_direct)
        << server << ' ' << no_proxy;
}

TEST(RequestTimeout, IsReadAsKubectlReadsIt) {
  const std::map<std::string, int> milliseconds{{"0", 0},     {"5", 5000},       {"1m30s", 90'000},
                                                {".5s", 500}, {"1h", 3'600'000}, {"1ns", 1}};
  for (const auto& [text, count] : milliseconds) EXPECT_EQ(parse_request_timeout(text).value().count(), count) << text;
  for (const auto* text : {"1.5", "s", "1d", "-1", "1m30", "1..2s", "1 s"})
    EXPECT_FALSE(parse_request_timeout(text)) << text;
}

TEST(Gzip, KeepsTextOfAnySizeAndRefusesEachPrefix) {
  for (const std::size_t size : {0, 1, 200, 100'000}) {
    const std::string text(size, 'x');
    const auto bytes = gzip(text);
    EXPECT_EQ(gunzip(bytes).value(), text);
    for (std::size_t end = 0; end < bytes.size(); ++end) EXPECT_FALSE(gunzip(bytes.substr(0, end))) << end;
  }
}

TEST(RunCommand, FeedsAndDrainsMoreThanAPipeHolds) {
  const std::string text(std::size_t{1} << 20, 'x');
  EXPECT_EQ(run_command({.arguments = {"cat"}, .input = text}).output, text);
  EXPECT_TRUE(run_command({.arguments = {"true"}, .input = text}).succeeded());
}

TEST(RunCommand, SetsTheFolderAndTheEnvironment) {
  EXPECT_EQ(run_command({.arguments = {"pwd", "-P"}, .directory = "/"}).output, "/\n");
  const Command command{.arguments = {"env"}, .environment = {{"A", "1"}, {"A", "2"}}, .inherits_environment = false};
  EXPECT_EQ(run_command(command).output, "A=2\n");
}

TEST(RunCommand, TellsItsEndsApart) {
  EXPECT_EQ(run_command({.arguments = {"no-such-program"}}).end, End::NotFound);
  EXPECT_EQ(run_command({.arguments = {"true"}, .directory = "/no/such/folder"}).end, End::NotStarted);
  EXPECT_EQ(run_command({.arguments = {"sleep", "600"}, .time_limit = std::chrono::seconds(0)}).end, End::TimedOut);
  EXPECT_EQ(run_command({.arguments = {"yes"}, .most_output = 100}).end, End::TooMuchOutput);
  const auto failed = run_command({.arguments = {"cat", "/no/such/file"}});
  EXPECT_EQ(failed.cause, "exited with status 1");
  EXPECT_THAT(failed.errors, HasSubstr("/no/such/file"));
}

}  // namespace
}  // namespace podfit::api
