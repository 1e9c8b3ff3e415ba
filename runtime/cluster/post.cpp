#include "runtime/cluster/post.h"

#include <mpi.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <thread>

#include "runtime/crypto/cancel.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

using Clock = std::chrono::steady_clock;

/// A message is its size, which may wait long, and then its bytes, for which both sides are ready.
enum Tag { kSizeTag, kBytesTag };

/// Sleeping for a small part of the time waited so far delays little, and costs little.
constexpr int kWaitPerNap = 16;
constexpr Clock::duration kShortestNap = std::chrono::microseconds(500);
constexpr Clock::duration kLongestNap = std::chrono::milliseconds(4);
/// Bytes move only while both sides call MPI, so they get this long without a nap.
constexpr Clock::duration kTransferTime = std::chrono::milliseconds(50);

void napAfter(Clock::duration waited) {
  std::this_thread::sleep_for(std::clamp(waited / kWaitPerNap, kShortestNap, kLongestNap));
}

std::string causeOf(int result) {
  std::string cause(MPI_MAX_ERROR_STRING, '\0');
  int length = 0;
  MPI_Error_string(result, cause.data(), &length);
  cause.resize(std::min<size_t>(length, cause.find('\n')));
  return cause;
}

void check(int result, unsigned peer) {
  if (result == MPI_SUCCESS) return;
  throw RunError("rank " + std::to_string(peer) + " was lost: " + causeOf(result));
}

struct Wait {
  unsigned peer;
  Post::Patience patience;
  const std::atomic<bool>* cancel;

  /// `start` begins a transfer. If this throws, the transfer stays open, and the job must abort.
  template <typename Start>
  void forTransfer(Clock::duration wakeful, const Start& start) const {
    MPI_Request request = MPI_REQUEST_NULL;
    check(start(&request), peer);
    const Clock::time_point begun = Clock::now();
    while (true) {
      int isDone = 0;
      check(MPI_Test(&request, &isDone, MPI_STATUS_IGNORE), peer);
      if (isDone != 0) return;
      throwIfCancelled(cancel);
      const Clock::duration waited = Clock::now() - begun;
      if (patience && waited > *patience) {
        throw RunError("rank " + std::to_string(peer) + " stalled: it was silent for " +
                       std::to_string(std::chrono::ceil<std::chrono::seconds>(waited).count()) +
                       " s");
      }
      if (waited < wakeful) {
        std::this_thread::yield();
      } else {
        napAfter(waited);
      }
    }
  }
};

}  // namespace

Post::Post(const std::atomic<bool>* cancel) : cancel_(cancel) {
  int threading = 0;
  int rank = 0;
  int ranks = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
  if (threading < MPI_THREAD_SERIALIZED) {
    throw RunError("this MPI cannot be called from several threads (MPI_THREAD_SERIALIZED)");
  }
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  rank_ = rank;
  ranks_ = ranks;
}

void Post::send(unsigned to, std::string_view message, Patience patience) {
  if (message.size() > INT_MAX) throw RunError("a rank's share of a batch is too large for MPI");
  const Wait wait{to, patience, cancel_};
  const int peer = static_cast<int>(to);
  const int size = static_cast<int>(message.size());
  wait.forTransfer({}, [&](MPI_Request* request) {
    return MPI_Issend(&size, 1, MPI_INT, peer, kSizeTag, MPI_COMM_WORLD, request);
  });
  wait.forTransfer(kTransferTime, [&](MPI_Request* request) {
    return MPI_Isend(message.data(), size, MPI_BYTE, peer, kBytesTag, MPI_COMM_WORLD, request);
  });
}

std::string Post::receive(unsigned from, Patience patience) {
  const Wait wait{from, patience, cancel_};
  const int peer = static_cast<int>(from);
  int size = 0;
  wait.forTransfer({}, [&](MPI_Request* request) {
    return MPI_Irecv(&size, 1, MPI_INT, peer, kSizeTag, MPI_COMM_WORLD, request);
  });
  std::string message(size, '\0');
  wait.forTransfer(kTransferTime, [&](MPI_Request* request) {
    return MPI_Irecv(message.data(), size, MPI_BYTE, peer, kBytesTag, MPI_COMM_WORLD, request);
  });
  return message;
}

std::optional<unsigned> Post::sender(const std::function<bool()>& mayWait) {
  const Clock::time_point begun = Clock::now();
  while (true) {
    int isThere = 0;
    MPI_Status status{};
    const int result = MPI_Iprobe(MPI_ANY_SOURCE, kSizeTag, MPI_COMM_WORLD, &isThere, &status);
    if (result != MPI_SUCCESS) throw RunError("a rank was lost: " + causeOf(result));
    if (isThere != 0) return status.MPI_SOURCE;
    if (!mayWait()) return std::nullopt;
    napAfter(Clock::now() - begun);
  }
}

void Post::leave() {
  MPI_Finalize();
}

void Post::abort(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
}

}  // namespace secc::runtime
