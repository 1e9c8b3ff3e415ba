#pragma once

/// The prose of `--help`, from which the manual page is made too.
namespace secc::driver {

struct CommandHelp {
  const char* summary;
  const char* details;
};

inline constexpr CommandHelp kSeccHelp = {
    "Compiles secure C for the Cryptoleq machine, and runs it on encrypted data.",
    R"(`secc COMMAND --help` describes one command.

Examples:
  secc run lookup.sc --input table.json --set query=3
  secc check lookup.sc

Exit status:
  0   success
  1   the program was refused
  2   bad usage, data, key or file
  3   a fault at run time, or a non-zero result from main
  70  a bug in secc)"};

inline constexpr CommandHelp kRunHelp = {
    "compile, encrypt, execute and decrypt in one step",
    R"(One process plays every role, so this is for trying programs, not for keeping secrets.

Examples:
  secc run lookup.sc --input table.json --set query=3
  secc run lookup.sc --input keys=table.csv:id --input values=table.csv:price --set query=3
  secc run --plain lookup.sc --input table.json --set query=3)"};

inline constexpr CommandHelp kCheckHelp = {"report errors and leaks",
                                           R"(It needs no key and no data.

Examples:
  secc check lookup.sc
  secc check --json lookup.sc
  secc check --strict -DROWS=16 -I include lookup.sc)"};

inline constexpr CommandHelp kCostHelp = {
    "count G calls and round trips, and predict the time of each line",
    R"(Nothing is encrypted. Private inputs may be left out, unless their length is unstated.

Examples:
  secc cost lookup.sc --input table.json
  secc cost lookup.sc --input table.json --latency 40 --stats cost.json)"};

inline constexpr CommandHelp kBenchHelp = {
    "measure programs at several key sizes, as a table and a chart",
    R"(Each PROG is one program: a file, a folder of sources, or several of those joined by commas. With
no --input or --set, a file NAME.json beside NAME.sc gives its inputs. Every run is checked against
--plain.

Examples:
  secc bench lookup.sc --input table.json --set query=3 -o lookup
  secc bench sort.c --private data --private-output --g embedded --bits 64,128,256 -o sort)"};

inline constexpr CommandHelp kLspHelp = {
    "serve an editor with the Language Server Protocol",
    R"(The editor starts it, and talks to it over standard input and output. Each open file is checked
alone, but for the sources named here, which are checked as one program.

Examples:
  secc lsp
  secc lsp --strict -DROWS=16 -I include)"};

inline constexpr CommandHelp kInspectHelp = {
    "describe a key, an image or a .enc file",
    R"(It needs no other file, and shows no value and no part of a secret key.

Examples:
  secc inspect lookup.sce
  secc inspect alice.pub --json)"};

inline constexpr CommandHelp kKeygenHelp = {
    "make a key pair",
    R"(NAME.key is secret, and gets mode 0600. No file is ever overwritten.

Examples:
  secc keygen -o alice
  secc keygen -o alice --bits 3072)"};

inline constexpr CommandHelp kBuildHelp = {
    "compile a program to an image for one key",
    R"(An image with an embedded G holds the secret key: whoever reads it can decrypt everything.

Examples:
  secc build lookup.sc --key alice.pub -o lookup.sce
  secc build lookup.sc --key alice.pub --emit ceal -o lookup.ceal
  secc build lookup.ceal -o lookup.sce
  secc build lookup.sc --emit llvm)"};

inline constexpr CommandHelp kEncryptHelp = {
    "encrypt some or all of a program's inputs",
    R"(The image carries the public key. Open inputs are written in clear.

Examples:
  secc encrypt lookup.sce --set query=3 -o query.enc
  secc encrypt tally.sce --input ballots=mine.csv -o ballot.enc)"};

inline constexpr CommandHelp kFormHelp = {
    "write a web page on which a data owner encrypts inputs",
    R"(The page is one file that loads and sends nothing. It saves a .enc file, as `encrypt` does.

Examples:
  secc form tally.sce -o ballot.html
  secc form tally.sce -o ballot.html --title 'Chair 2030' --instructions 'Mail your file to Kim.')"};

inline constexpr CommandHelp kExecHelp = {
    "run an image on encrypted inputs",
    R"(--input and --set may name open inputs only. Files that hold parts of an input of unstated
length are joined in order; a folder stands for its .enc files, with 2.enc before 10.enc.

Examples:
  secc exec lookup.sce query.enc --input table.json -o answer.enc \
      --oracle 'ssh vault secc oracle --key alice.key'
  secc exec tally.sce ballots/ -o totals.enc)"};

inline constexpr CommandHelp kDecryptHelp = {"print the output of a run, or its fault",
                                             R"(Examples:
  secc decrypt lookup.sce answer.enc --key alice.key)"};

inline constexpr CommandHelp kOracleHelp = {
    "answer a host's requests over standard input and output",
    R"(`secc exec` starts it. It sees only shares and masked values. A host that breaks the protocol
can spoil a result, but learns nothing.

Examples:
  secc exec lookup.sce query.enc -o answer.enc --oracle 'secc oracle --key alice.key')"};

}  // namespace secc::driver
