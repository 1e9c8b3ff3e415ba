#include "runtime/oracle/oracle.h"

#include <pty.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <future>
#include <set>
#include <thread>

#include "runtime/crypto/parallel.h"
#include "runtime/oracle/channel.h"
#include "runtime/oracle/child_process.h"
#include "runtime/oracle/messages.h"
#include "tests/runtime/fixtures.h"
#include "tests/runtime/oracle/tapped_session.h"

namespace secc::runtime {
namespace {

using namespace std::chrono_literals;

const PublicKey& publicKey() {
  return testKey().publicKey();
}

/// `count` requests for (m > 0 ? 5 : 0) and (m < 0 ? -7 : 0), all on the same ciphertexts.
Batch requests(const mpz_class& m, size_t count = 1, const PrivateKey& key = testKey()) {
  const Numbers x = key.encrypt(Numbers{m, 5, -7});
  return {{{x[0], {}}, {x[1], {}}, {x[2], {}}}, {count, Selection{0, {{{1}, {2}}}}}};
}

std::string framed(wire::Kind kind, const std::string& payload = {}) {
  return wire::encodeHeader({kind, payload.size()}) + payload;
}

TEST(Oracle, SelectsBySignWithEveryKindOfKey) {
  for (const unsigned bits : {256, 257, 386, 1024}) {
    const PrivateKey key = PrivateKey::generate(bits);
    const auto oracle = makeLocalOracle(key);
    for (const mpz_class& m : Numbers{0, 1, -1, twoTo(64), twoTo(192) - 1, 1 - twoTo(192)}) {
      EXPECT_EQ(key.decrypt(oracle->answer(requests(m, 1, key))),
                (Numbers{m > 0 ? 5 : 0, m < 0 ? -7 : 0}))
          << bits;
    }
  }
}

TEST(Oracle, AnswersWhateverThePlaintext) {
  const auto oracle = makeLocalOracle(testKey());
  for (const mpz_class& m :
       Numbers{publicKey().modulus() / 2, twoTo(192), -twoTo(300), testKey().p()}) {
    EXPECT_THAT(testKey().decrypt(oracle->answer(requests(m))),
                testing::AnyOf(Numbers{5, 0}, Numbers{0, -7}, Numbers{0, 0}));
  }
}

TEST(Oracle, NeverRepeatsAnAnswer) {
  const auto oracle = makeLocalOracle(testKey());
  std::set<mpz_class> seen = {1};
  Batch batch = requests(1, 0);
  for (const Operand& operand : batch.operands) seen.insert(operand.ciphertext);
  while (batch.requests.size() < 50) {
    batch.requests.emplace_back(Selection{0, {{{1}, {2}}}});
    for (const mpz_class& answer : oracle->answer(batch)) ASSERT_TRUE(seen.insert(answer).second);
  }
}

// If all randomisers had the symbol +1, an answer would have y's symbol exactly when y was chosen.
TEST(Oracle, JacobiSymbolOfAnAnswerSaysNothingAboutTheSign) {
  const auto symbol = [](const mpz_class& x) {
    return mpz_jacobi(x.get_mpz_t(), publicKey().modulus().get_mpz_t());
  };
  mpz_class y = 2;
  while (symbol(y) != -1) ++y;
  for (const int m : {1, -1}) {
    const Batch batch{{{testKey().encrypt(Numbers{m})[0], {}}, {y, {}}},
                      {1000, Selection{0, {{{1}, {}}}}}};
    const Numbers answers = makeLocalOracle(testKey())->answer(batch);
    EXPECT_NEAR(std::ranges::count(answers, -1, symbol), 500, 105);  // 6.6 deviations.
  }
}

TEST(Oracle, StopsWhenCancelled) {
  const std::atomic<bool> cancel = true;
  const OracleOptions options{.cancel = &cancel};
  EXPECT_THAT([&] { makeLocalOracle(testKey(), options)->answer(requests(1)); },
              throwsSaying<RunError>("interrupted"));
}

TEST(Wire, HasTheDocumentedLayout) {
  using namespace std::string_literals;
  EXPECT_EQ(wire::encodeGreeting(wire::Role::Host, publicKey()),
            "SECCHOST\0\0\0\3"s + publicKey().fingerprint());
  EXPECT_EQ(wire::encodeHeader({wire::Kind::Tape, 0x0102}), "T\0\0\1\2"s);
  EXPECT_THROW(wire::parseHeader("T\xff\xff\xff\xff"), Malformed);
}

TEST(KeyHolder, StocksOneWindowOfZerosAndGivesEachOutOnce) {
  const ThreadLimit limit(1);
  TappedSession tapped(testKey());
  const auto stepsToFill = [&] {
    size_t steps = 0;
    while (tapped.keyHolder.stockSome()) ++steps;
    return steps;
  };
  const Batch batch = requests(1, 1024);
  std::set<mpz_class> seen;
  const auto ask = [&] {
    tapped.session.answer(batch);
    const std::string_view answer = tapped.answers.back();
    wire::Reader replies(answer.substr(answer.size() - 4096 * wire::numberBytes(publicKey())));
    for (const mpz_class& reply : replies.ciphertexts(4096, publicKey())) {
      seen.insert(reply % publicKey().modulus());
    }
  };
  const size_t steps = stepsToFill();
  EXPECT_GT(steps, 1);
  ask();
  EXPECT_EQ(stepsToFill(), steps / 2);
  ask();
  ask();
  EXPECT_EQ(seen.size(), 3 * 4096);
}

TEST(RingBatch, AddsUpEachTotal) {
  Dice dice(3);
  const ResidueRing ring(publicKey().modulus());
  for (const size_t count : {1, 7, 300}) {
    Numbers expected(count, 1);
    std::vector<Residue> summands;
    std::vector<uint32_t> totalOf;
    for (size_t index = 0; index < 500; ++index) {
      const mpz_class x = dice.unit(publicKey().modulus());
      totalOf.push_back(index < count ? count - 1 - index : dice.roll(count));
      summands.push_back(ring.fromX(x));
      expected[totalOf.back()] = expected[totalOf.back()] * x % publicKey().modulusSquared();
    }
    Numbers totals;
    for (const Residue& total : addUp(ring, std::move(summands), totalOf)) {
      totals.push_back(ring.toX(total));
    }
    EXPECT_EQ(totals, expected);
  }
}

/// Oracles made of shell commands, with a folder for their files.
class RemoteOracle : public testing::Test {
 protected:
  RemoteOracle() { std::filesystem::create_directory(folder_); }
  ~RemoteOracle() override { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ / name; }

  /// A command that writes `bytes`.
  std::string say(const std::string& bytes) {
    const std::string file = path(std::to_string(++files_));
    std::ofstream(file, std::ios::binary) << bytes;
    return "cat '" + file + "'; ";
  }
  std::string greet() { return say(wire::encodeGreeting(wire::Role::Oracle, publicKey())); }
  std::string reply(const std::string& bytes) { return greet() + say(bytes) + "cat >/dev/null"; }
  static std::string offer() { return framed(wire::Kind::Answer, BaseChooser({}).offer()); }

  /// Connects to `command`, and asks once.
  auto asking(const std::string& command, size_t count = 1) {
    return [=, this] { connectOracle(command, publicKey(), options_)->answer(requests(1, count)); };
  }

  OracleOptions options_;

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("secc-oracle-" + std::to_string(getpid()));
  int files_ = 0;
};

TEST_F(RemoteOracle, ServesBatchesLargerThanAPipe) {
  ASSERT_EQ(mkfifo(path("in").c_str(), S_IRWXU), 0);
  ASSERT_EQ(mkfifo(path("out").c_str(), S_IRWXU), 0);
  std::future<void> server = std::async(std::launch::async, [&] {
    const Descriptor input(open(path("in").c_str(), O_RDONLY | O_CLOEXEC));
    const Descriptor output(open(path("out").c_str(), O_WRONLY | O_CLOEXEC));
    serveOracle(testKey(), input.get(), output.get());
  });
  {
    const auto oracle =
        connectOracle("cat '" + path("out") + "' & cat >'" + path("in") + "'", publicKey());
    EXPECT_EQ(testKey().decrypt(oracle->answer(requests(-1))), (Numbers{0, -7}));
    for (const bool isIdle : {true, false, true}) oracle->setIdle(isIdle);
    const Numbers ciphertexts = oracle->answer(requests(1, 1500));
    EXPECT_EQ(std::set(ciphertexts.begin(), ciphertexts.end()).size(), 3000);
    const Numbers answers = testKey().decrypt(ciphertexts);
    EXPECT_EQ(std::ranges::count(answers, 5), 1500);
    EXPECT_EQ(std::ranges::count(answers, 0), 1500);
  }
  EXPECT_NO_THROW(server.get());
}

TEST_F(RemoteOracle, RefusesAnotherKeyOrVersion) {
  const PublicKey other = PrivateKey::generate(256).publicKey();
  EXPECT_THAT(asking(say(wire::encodeGreeting(wire::Role::Oracle, other))),
              throwsSaying<InputError>("another key"));
  // Version 1 could show an oracle every operand.
  EXPECT_THAT(asking(say(std::string("SECCORCL\0\0\0\1", wire::kPreambleBytes))),
              throwsSaying<InputError>("version 1"));
}

TEST_F(RemoteOracle, ReportsAnOracleThatDies) {
  EXPECT_THAT(asking("exit 7"), throwsSaying<RunError>("exited with status 7"));
  EXPECT_THAT(asking(greet() + say(offer()) + "kill -9 $$", 500),
              throwsSaying<RunError>("killed by signal 9"));
  EXPECT_THAT(asking(greet() + say("A")), throwsSaying<RunError>("was lost"));
}

TEST_F(RemoteOracle, ReportsNonsense) {
  EXPECT_THAT(asking("cat"), throwsSaying<RunError>("began with `SECCHOST"));
  EXPECT_THAT(asking("yes Welcome"), throwsSaying<RunError>("began with `Welcome?"));
  EXPECT_THAT(asking(reply("hello")), throwsSaying<RunError>("nonsense: a message exceeds"));
  EXPECT_THAT(asking(reply(framed(wire::Kind::Answer, std::string(kOfferBytes, '\xff')))),
              throwsSaying<RunError>("nonsense: a key for the transfers"));
  EXPECT_THAT(asking(reply(framed(wire::Kind::Answer))),
              throwsSaying<RunError>("answers that were due"));
  EXPECT_THAT(asking(reply(offer() + offer())), throwsSaying<RunError>("answers that were due"));
  EXPECT_THAT(asking(reply(offer() + framed(wire::Kind::Refusal, "no\x1b"))),
              throwsSaying<RunError>("refused: no?"));
}

TEST_F(RemoteOracle, GivesUpOnAnOracleThatStalls) {
  options_.timeout = 100ms;
  EXPECT_THAT(asking("sleep 60"), throwsSaying<RunError>("stalled"));
  EXPECT_THAT(asking(reply(offer())), throwsSaying<RunError>("stalled"));
  // This message is larger than a pipe, so it is the write that stalls.
  const auto oracle = connectOracle(greet() + say(offer()) + "sleep 60", publicKey(), options_);
  EXPECT_THAT([&] { oracle->session().tell(wire::Kind::Tape, std::string(1 << 24, '\0')); },
              throwsSaying<RunError>("stalled"));
}

TEST_F(RemoteOracle, StopsWaitingWhenCancelled) {
  std::atomic<bool> cancel = false;
  options_ = {.timeout = 0ms, .cancel = &cancel};
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(100ms);
    cancel = true;
  });
  EXPECT_THAT(asking(greet() + "sleep 60"), throwsSaying<RunError>("interrupted"));
}

TEST_F(RemoteOracle, LeavesNoProcessBehind) {
  // Every process of the command inherits this pipe, which closes when the last of them has gone.
  Pipe witness;
  ASSERT_EQ(fcntl(witness.writeEnd.get(), F_SETFD, 0), 0);
  connectOracle("trap '' TERM; sleep 60 & " + greet() + say(offer()) + "sleep 60 | sleep 60",
                publicKey());
  witness.writeEnd.close();
  Channel channel(witness.readEnd.get(), -1, nullptr);
  channel.setPatience(20s);
  EXPECT_TRUE(channel.atEnd());
}

/// Whether a command can read a line from the terminal, and the terminal is ours again afterwards.
bool lendsAndReclaimsTheTerminal() noexcept {
  ChildProcess prompter("read word </dev/tty; echo $word");
  Channel channel(prompter.output(), -1, nullptr, [&] { prompter.lendTerminalIfWanted(); });
  channel.setPatience(20s);
  const bool gotWord = channel.read(6) == "sesame";
  prompter.reclaimTerminal();
  return gotWord && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

TEST(ChildProcess, MayAskForAPasswordOnTheTerminal) {
  int keyboard = -1;
  const pid_t session = forkpty(&keyboard, nullptr, nullptr, nullptr);
  ASSERT_GE(session, 0);
  if (session == 0) _exit(lendsAndReclaimsTheTerminal() ? 0 : 1);

  const Descriptor owner(keyboard);
  ASSERT_EQ(write(keyboard, "sesame\n", 7), 7);
  int status = -1;
  waitpid(session, &status, 0);
  EXPECT_EQ(status, 0);
}

/// Serves a host that says `bytes` and hangs up, and keeps what the oracle said.
struct Conversation {
  void serve(const std::string& bytes) {
    ASSERT_EQ(write(toOracle.writeEnd.get(), bytes.data(), bytes.size()), bytes.size());
    toOracle.writeEnd.close();
    serveOracle(testKey(), toOracle.readEnd.get(), toHost.writeEnd.get());
  }

  Pipe toOracle;
  Pipe toHost;
};

TEST(ServeOracle, ChecksTheKeyFirstAndRefusesNonsense) {
  const auto serving = [](const std::string& bytes) {
    return [=] { Conversation().serve(bytes); };
  };
  const std::string greeting = wire::encodeGreeting(wire::Role::Host, publicKey());
  const std::string begin = framed(wire::Kind::Begin, TappedSession(testKey()).sent[0].second);

  EXPECT_NO_THROW(serving(greeting)());
  EXPECT_THAT(
      serving(wire::encodeGreeting(wire::Role::Host, PrivateKey::generate(256).publicKey())),
      throwsSaying<InputError>("another key"));
  EXPECT_THAT(serving(begin), throwsSaying<InputError>("nonsense"));
  EXPECT_THAT(serving(greeting + begin), throwsSaying<InputError>("consistency check"));
  EXPECT_THAT(serving(greeting + begin.substr(0, 50)), throwsSaying<RunError>("host was lost"));
}

TEST(ServeOracle, TellsTheHostWhyItRefuses) {
  const std::string greeting = wire::encodeGreeting(wire::Role::Host, publicKey());
  Conversation conversation;
  EXPECT_THROW(conversation.serve(greeting + framed(wire::Kind::Batch)), InputError);

  Channel host(conversation.toHost.readEnd.get(), -1, nullptr);
  host.read(greeting.size() + wire::kHeaderBytes + kOfferBytes);
  const wire::Header header = wire::parseHeader(host.read(wire::kHeaderBytes));
  EXPECT_EQ(header.kind, wire::Kind::Refusal);
  EXPECT_EQ(host.read(header.payloadBytes), "a message is not one that is due");
}

}  // namespace
}  // namespace secc::runtime
