#include <algorithm>
#include <atomic>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "driver/cli/commands.h"
#include "driver/cli/console.h"
#include "driver/cli/process.h"
#include "driver/lsp/wire.h"
#include "driver/lsp/workspace.h"
#include "runtime/formats/json.h"

namespace secc::driver {
namespace lsp {
namespace {

using runtime::Json;

enum class ErrorCode {
  Parse = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  Internal = -32603,
  NotInitialized = -32002,
  ContentModified = -32801,
};

json capabilities() {
  return {{"capabilities",
           {{"positionEncoding", "utf-16"},
            {"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", true}}},
            {"hoverProvider", true},
            {"definitionProvider", true},
            {"inlayHintProvider", true}}},
          {"serverInfo", {{"name", "secc"}, {"version", SECC_VERSION}}}};
}

void refuse(const json& id, ErrorCode code, const std::string& message) {
  send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

/// Calls `action`, and gives false if it failed and the client was told.
bool attempt(const json& id, const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const InputError& error) {
    refuse(id, ErrorCode::InvalidParams, error.what());
  } catch (const std::exception& error) {
    refuse(id, ErrorCode::Internal, error.what());
  }
  return false;
}

void answer(const json& id, const std::function<json()>& findResult) {
  json result;
  if (attempt(id, [&] { result = findResult(); })) send({{"id", id}, {"result", result}});
}

Position positionFrom(const Json& place) {
  return {static_cast<unsigned>(place["line"].natural(std::numeric_limits<unsigned>::max())),
          place["character"].natural()};
}

std::string uriFrom(const Json& message) {
  return message["params"]["textDocument"]["uri"].string();
}

bool takesMarkdown(Json part) {
  for (const char* name : {"params", "capabilities", "textDocument", "hover", "contentFormat"}) {
    if (!part.has(name)) return false;
    part = part[name];
  }
  return std::ranges::any_of(part.array(),
                             [](const Json& format) { return format.string() == "markdown"; });
}

class Server {
 public:
  explicit Server(const Options& options) : workspace_(options) {}

  ExitStatus run() {
    Inbox inbox;
    while (!hasExited_) {
      // Of a burst of edits, only the last is checked.
      if (!inbox.hasMore()) publish();
      const std::optional<std::string> content = inbox.next();
      if (!content) break;
      receive(*content);
    }
    // The protocol asks for status 1 if no `shutdown` came first.
    return isShutDown_ ? ExitStatus::Success : ExitStatus::Refused;
  }

 private:
  /// What the threads that count G calls share. They may outlive the server.
  struct Counting {
    std::mutex turn;
    std::atomic<uint64_t> edits = 0;
  };

  void receive(const std::string& content) {
    std::optional<Json> message;
    json id;
    std::string method;
    try {
      message = Json::parse(content, "the message");
      if (message->has("result") || message->has("error")) return;
      if (message->has("id")) {
        const Json given = (*message)["id"];
        id = given.isString() ? json(given.string()) : json(given.integer());
      }
      method = (*message)["method"].string();
    } catch (const InputError& error) {
      refuse(id, message ? ErrorCode::InvalidRequest : ErrorCode::Parse, error.what());
      return;
    }
    if (!id.is_null()) return request(id, method, *message);
    try {
      notice(method, *message);
    } catch (const InputError& error) {
      warn(method + " is ignored: " + error.what());
    }
  }

  void request(const json& id, const std::string& method, const Json& message) {
    publish();
    if (isShutDown_) {
      refuse(id, ErrorCode::InvalidRequest, "the server is shut down");
    } else if (method == "initialize") {
      isInitialized_ = true;
      answer(id, [&] {
        takesMarkdown_ = takesMarkdown(message);
        return capabilities();
      });
    } else if (!isInitialized_) {
      refuse(id, ErrorCode::NotInitialized, "`initialize` must come first");
    } else if (method == "shutdown") {
      isShutDown_ = true;
      answer(id, [] { return json(); });
    } else if (method == "textDocument/hover" || method == "textDocument/definition") {
      answer(id, [&] {
        const Position position = positionFrom(message["params"]["position"]);
        return method.ends_with("hover")
                   ? workspace_.hover(uriFrom(message), position, takesMarkdown_)
                   : workspace_.definition(uriFrom(message), position);
      });
    } else if (method == "textDocument/inlayHint") {
      attempt(id, [&] { startCounting(id, message); });
    } else {
      refuse(id, ErrorCode::MethodNotFound, "there is no method " + method);
    }
  }

  /// A whole compilation can take seconds, so it keeps no edit waiting.
  void startCounting(const json& id, const Json& message) {
    const Json range = message["params"]["range"];
    std::thread([id, uri = uriFrom(message), first = positionFrom(range["start"]).line,
                 last = positionFrom(range["end"]).line, workspace = workspace_,
                 counting = counting_, edits = counting_->edits.load()] {
      statusOf([&] {
        const std::lock_guard lock(counting->turn);
        if (counting->edits == edits) {
          answer(id, [&] { return workspace.inlayHints(uri, first, last); });
        } else {
          refuse(id, ErrorCode::ContentModified, "the text has changed");
        }
        return ExitStatus::Success;
      });
    }).detach();
  }

  void notice(const std::string& method, const Json& message) {
    if (method == "exit") hasExited_ = true;
    if (!isInitialized_ || isShutDown_) return;
    if (method == "textDocument/didOpen") {
      workspace_.setText(uriFrom(message), message["params"]["textDocument"]["text"].string());
    } else if (method == "textDocument/didChange") {
      for (const Json& change : message["params"]["contentChanges"].array()) {
        if (change.has("range")) throw InputError("this server takes only whole texts");
        workspace_.setText(uriFrom(message), change["text"].string());
      }
      ++counting_->edits;
    } else if (method == "textDocument/didClose") {
      workspace_.close(uriFrom(message));
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      workspace_.distrustDisk();
    }
  }

  void publish() {
    for (const json& parameters : workspace_.refresh())
      send({{"method", "textDocument/publishDiagnostics"}, {"params", parameters}});
  }

  Workspace workspace_;
  std::shared_ptr<Counting> counting_ = std::make_shared<Counting>();
  bool isInitialized_ = false;
  bool takesMarkdown_ = false;
  bool isShutDown_ = false;
  bool hasExited_ = false;
};

}  // namespace
}  // namespace lsp

ExitStatus lspCommand(const Options& options) {
  // A thread may still be counting, with `options` in hand.
  exitWith(statusOf([&] { return lsp::Server(options).run(); }));
}

}  // namespace secc::driver
