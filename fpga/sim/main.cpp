// Simulates kyber_accel behind standard input and output, for the `Simulator` of kyber-fpga.
//
// Everything is a little-endian 64-bit number. A request is its number of beats and then the beats. The answer is the
// cycles from the first request beat to the last reply beat, the number of reply beats, and those beats.
//
//   +stall=PERCENT       Hold up each stream in about so many cycles of a hundred.
//   +reset_request=N     Reset the core during request N, counted from 1, and answer it with no beats.
//   +reset_cycle=N       Do that in this cycle of the request.
//   +handshakes=FILE     Write a character for each cycle, whose low bits are tready in, and tvalid and tlast out.
//   +dump=FILE           Save every bit of the simulation when the input ends.
//
// It stops with a message if the core breaks a rule of the bus, or does not answer.

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "Vkyber_accel.h"
#include "verilated.h"
#include "verilated_save.h"

namespace {

static_assert(std::endian::native == std::endian::little);

using Beats = std::vector<uint64_t>;

// No command keeps both streams still for a tenth of this.
constexpr uint64_t kPatience = 100'000;

void require(bool holds, const char* rule) {
  if (holds) return;
  std::cerr << "the simulation stopped: " << rule << "\n";
  std::exit(1);
}

class Bench {
 public:
  explicit Bench(VerilatedContext& context) : core_(&context) {
    stall_percent_ = number("stall");
    reset_request_ = number("reset_request");
    reset_cycle_ = number("reset_cycle");
    if (!option("handshakes").empty()) handshakes_.open(option("handshakes"));
    reset();
  }

  ~Bench() {
    if (!option("dump").empty()) {
      VerilatedSave file;
      file.open(option("dump"));
      file << core_;
    }
    core_.final();
  }

  // Sends one packet and collects the next, and returns how many cycles that took.
  uint64_t exchange(const Beats& request, Beats& reply) {
    const bool interrupted = ++requests_ == reset_request_;
    size_t sent = 0;
    uint64_t cycles = 0;
    for (uint64_t still = 0;; ++still) {
      require(still < kPatience, "the core does not answer");
      if (interrupted && cycles == reset_cycle_) {
        reset();
        reply.clear();
        return cycles;
      }
      // A beat that has been offered stays until it is taken. Between beats the data is noise.
      if (!core_.s_axis_tvalid) {
        core_.s_axis_tvalid = sent < request.size() && !stalls();
        core_.s_axis_tdata = core_.s_axis_tvalid ? request[sent] : random_();
        core_.s_axis_tlast = core_.s_axis_tvalid ? sent + 1 == request.size() : random_() & 1;
      }
      core_.m_axis_tready = !stalls();

      const bool taken = core_.s_axis_tvalid && core_.s_axis_tready;
      const bool given = core_.m_axis_tvalid && core_.m_axis_tready;
      const bool ends = given && core_.m_axis_tlast;
      require(!core_.m_axis_tvalid || sent == request.size(), "a reply began before its request had ended");
      if (given) reply.push_back(core_.m_axis_tdata);
      tick();
      if (taken) ++sent, core_.s_axis_tvalid = false;
      if (taken || given) still = 0;
      if (sent > 0) ++cycles;
      if (ends) return cycles;
    }
  }

 private:
  std::string option(const std::string& name) const {
    const std::string match = core_.contextp()->commandArgsPlusMatch((name + "=").c_str());
    return match.substr(match.find('=') + 1);
  }

  uint64_t number(const std::string& name) const { return std::stoull("0" + option(name)); }

  bool stalls() { return random_() % 100 < stall_percent_; }

  // One cycle of reset must be enough, even at power-up.
  void reset() {
    core_.aresetn = core_.s_axis_tvalid = core_.m_axis_tready = false;
    core_.s_axis_tdata = core_.s_axis_tlast = 0;
    clock();
    core_.aresetn = true;
    for (uint64_t cycle = 0; !core_.s_axis_tready; ++cycle) {
      require(cycle < kPatience, "the core does not come out of reset");
      require(!core_.m_axis_tvalid, "a reply outlived a reset");
      tick();
    }
  }

  void tick() {
    require(core_.m_axis_tvalid || (core_.m_axis_tdata == 0 && !core_.m_axis_tlast),
            "data shows while it is not valid");
    if (handshakes_.is_open()) {
      handshakes_.put(
          static_cast<char>('0' | core_.s_axis_tready | core_.m_axis_tvalid << 1 | core_.m_axis_tlast << 2));
    }
    const bool waits = core_.m_axis_tvalid && !core_.m_axis_tready;
    const uint64_t data = core_.m_axis_tdata;
    const bool last = core_.m_axis_tlast;
    clock();
    require(!waits || (core_.m_axis_tvalid && core_.m_axis_tdata == data && core_.m_axis_tlast == last),
            "a beat changed before it was taken");
  }

  void clock() {
    core_.aclk = false;
    core_.eval();
    core_.aclk = true;
    core_.eval();
  }

  Vkyber_accel core_;
  std::mt19937_64 random_;
  std::ofstream handshakes_;
  uint64_t stall_percent_ = 0, reset_request_ = 0, reset_cycle_ = 0, requests_ = 0;
};

std::optional<Beats> read_numbers(size_t count) {
  Beats numbers(count);
  if (!std::cin.read(reinterpret_cast<char*>(numbers.data()), 8 * count)) return std::nullopt;
  return numbers;
}

void write_numbers(const Beats& numbers) {
  std::cout.write(reinterpret_cast<const char*>(numbers.data()), 8 * numbers.size());
}

}  // namespace

int main(int argc, char** argv) {
  // Every register and memory powers up with noise, which is the same in each run unless +verilator+seed+N is given.
  VerilatedContext context;
  context.randReset(2);
  context.randSeed(1);
  context.commandArgs(argc, argv);
  Bench bench(context);

  while (const auto length = read_numbers(1)) {
    const auto request = read_numbers(length->front());
    require(request && !request->empty(), "a request is empty or was cut short");
    Beats reply;
    const uint64_t cycles = bench.exchange(*request, reply);
    write_numbers({cycles, reply.size()});
    write_numbers(reply);
    std::cout.flush();
  }
}
