#include "frontend/known_names.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_map>

namespace secc::frontend {
namespace {

/// Whether `name` is among the space-separated `names`.
bool isAmong(std::string_view name, std::string_view names) {
  return (" " + std::string(names) + " ").find(" " + std::string(name) + " ") != std::string::npos;
}

/// Something that secure C leaves out: a feature with a diagnostic of its own, or only some names.
struct Exclusion {
  std::string_view names;
  std::string_view advice;
  const DiagnosticKind* kind = &kUnsupported;
  std::string_view lack{};  ///< What the feature is called.
};

constexpr auto kExclusions = std::to_array<Exclusion>({
    {"_Complex _Imaginary _Complex_I creal cimag cabs conj cexp cpow csqrt "
     "<fenv.h> <tgmath.h> atof strtod strtof",
     "its reals have the functions that docs/reals.md lists", &kFloatingPoint,
     "complex numbers, rounding modes or parsing of reals"},
    {"bsearch atexit", "write a function of your own that calls it", &kFunctionPointer,
     "pointers to the library's functions"},
    {"<setjmp.h> setjmp longjmp jmp_buf",
     "enter the loop at its start, and skip what you must with a flag", &kGoto,
     "jumps into a loop, out of a function or to a computed place"},
    {"", "give the array a constant length, or use a pointer and `malloc`", &kVariableLengthArray,
     "arrays of variable length outside functions or inside structs"},
    {"alloca aligned_alloc posix_memalign <alloca.h>",
     "use one of those, or an array of variable length", &kDynamicMemory,
     "other allocators than `malloc`, `calloc` and `realloc`"},
    {"<stdarg.h> va_list va_start va_arg va_end va_copy __builtin_va_list __builtin_va_arg",
     "pass an array and its length", &kVariadic, "variadic functions"},
    {"scanf fscanf sscanf getchar getc fgetc gets fgets getline fread fopen stdin",
     "declare a global such as `input private int x;`, which gets its value at run time",
     &kStreamInput, "input streams"},
    {"", "use an index for a position, and a cast to read an object as another type", &kPointerCast,
     "pointers that are integers, or that change their type unasked"},
    {"sprintf snprintf vprintf fwrite fclose perror FILE",
     "write output with `printf`, `puts` or `putchar`"},
    {"stdout stderr", "name it only in a call of `fprintf`, `fputs`, `fputc`, `putc` or `fflush`"},
    {"rand srand random srandom rand_r drand48 lrand48 arc4random arc4random_uniform RAND_MAX",
     "`secure_random(limit)` of <secure.h> gives a private number that no party knows or picks"},
    {"time clock getenv <time.h> time_t clock_t CLOCKS_PER_SEC __DATE__ __TIME__",
     "pass such values as an `input`"},
    {"atoi atol atoll strtol strtoul strtoll strtoull", "pass the number as an `input`"},
    {"public", "write `open`"},
    {"<unistd.h> <fcntl.h> <sys/stat.h> <sys/time.h> read write close sleep getpid gettimeofday",
     "programs have no operating system; use an `input`, and `printf`"},
    {"fseek ftell rewind feof ferror freopen setvbuf vfprintf vsprintf vsnprintf fpos_t "
     "remove rename tmpfile BUFSIZ",
     "programs have no files; use an `input`, and `printf`"},
    {"<wctype.h> <uchar.h> <locale.h> wint_t wprintf wcslen setlocale", "use `char` and UTF-8"},
    {"<errno.h> <signal.h> errno strerror signal raise", "return a status, or use `assert`"},
    {"<arpa/inet.h> <netinet/in.h> <byteswap.h> htonl htons ntohl ntohs bswap_16 bswap_32 bswap_64",
     "move the bytes with shifts"},
    {"typeof __typeof __typeof__ __auto_type", "name the type"},
    {"_BitInt", "use the integer types of <stdint.h>, or `__int128`"},
    {"_Atomic _Thread_local __thread <stdatomic.h> <threads.h>",
     "leave it out: programs have one thread"},
    {"asm __asm __asm__", "write the code in C"},
    {"__builtin_offsetof", "use `offsetof` of <stddef.h>"},
});

const Exclusion* exclusionOf(std::string_view name) {
  const auto* found = std::ranges::find_if(
      kExclusions, [&](const Exclusion& entry) { return isAmong(name, entry.names); });
  return found != kExclusions.end() ? found : nullptr;
}

struct Header {
  std::string_view name;
  std::string_view declares;
};

constexpr auto kHeaders = std::to_array<Header>({
    {"<stdint.h>",
     "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intmax_t uintmax_t "
     "INT8_MIN INT16_MIN INT32_MIN INT64_MIN INT8_MAX INT16_MAX INT32_MAX INT64_MAX UINT8_MAX "
     "UINT16_MAX UINT32_MAX UINT64_MAX SIZE_MAX INT32_C INT64_C UINT32_C UINT64_C"},
    {"<stddef.h>", "size_t ptrdiff_t wchar_t NULL offsetof"},
    {"<limits.h>",
     "CHAR_BIT CHAR_MIN CHAR_MAX UCHAR_MAX SHRT_MIN SHRT_MAX USHRT_MAX INT_MIN INT_MAX UINT_MAX "
     "LONG_MIN LONG_MAX ULONG_MAX LLONG_MIN LLONG_MAX ULLONG_MAX"},
    {"<inttypes.h>", "PRId8 PRId16 PRId32 PRId64 PRIu8 PRIu16 PRIu32 PRIu64 PRIx32 PRIx64"},
    {"<assert.h>", "assert static_assert"},
    {"<stdlib.h>", "EXIT_SUCCESS EXIT_FAILURE div ldiv lldiv div_t ldiv_t lldiv_t"},
    {"<math.h>", "M_PI M_E M_LN2 M_LN10 M_SQRT2 INFINITY HUGE_VAL NAN"},
    {"<float.h>", "DBL_MAX FLT_MAX DBL_MIN FLT_MIN DBL_EPSILON FLT_EPSILON"},
    {"<secure.h>",
     "G secure_random secure_random_bits secure_laplace SECURE_ADD_NOISE SECURE_SHUFFLE "
     "SECURE_LOOKUP SECURE_INTERSECTION SECURE_INTERSECTION_SIZE SECURE_UNIQUE SECURE_GROUP "
     "SECURE_SORT SECURE_STABLE_SORT SECURE_KTH_SMALLEST SECURE_QUANTILES"},
});

constexpr auto kPreludeFunctions = std::to_array<std::string_view>(
    {"abs",     "bzero",   "div",        "explicit_bzero", "isalnum",     "isalpha", "isascii",
     "isblank", "iscntrl", "isdigit",    "isgraph",        "islower",     "isprint", "ispunct",
     "isspace", "isupper", "isxdigit",   "labs",           "ldiv",        "llabs",   "lldiv",
     "memchr",  "qsort",   "strcasecmp", "strcat",         "strchr",      "strcmp",  "strcoll",
     "strcpy",  "strcspn", "strdup",     "strlen",         "strncasecmp", "strncat", "strncmp",
     "strncpy", "strndup", "strnlen",    "strpbrk",        "strrchr",     "strspn",  "strstr",
     "strtok",  "tolower", "toupper"});
static_assert(std::ranges::is_sorted(kPreludeFunctions));

}  // namespace

bool isPreludeFunction(std::string_view name) {
  return std::ranges::binary_search(kPreludeFunctions, name);
}

std::optional<MathFunction> findMathFunction(std::string_view name) {
  static const auto kFunctions = [] {
    std::unordered_map<std::string_view, MathFunction> functions;
    const auto add = [&](std::string_view names, bool isExtended, bool isExtendedInFixedPoint) {
      for (const auto word : std::views::split(names, ' ')) {
        const std::string_view each(word.begin(), word.end());
        functions[each] = {each, isExtended, isExtendedInFixedPoint};
      }
    };
    add("ceil copysign fabs fdim floor fmax fmin fpclassify isfinite isinf islessgreater isnan "
        "isnormal isunordered llrint llround lrint lround modf nan nearbyint nextafter nexttoward "
        "rint round signbit sqrt trunc",
        false, false);
    add("cos exp fma fmod log pow remainder remquo sin tanh", true, false);
    add("acos acosh asin asinh atan atan2 atanh cbrt cosh erf erfc exp2 expm1 frexp hypot ilogb "
        "ldexp lgamma log10 log1p log2 logb scalbln scalbn sinh tan tgamma",
        true, true);
    return functions;
  }();
  auto found = kFunctions.find(name);
  if (found == kFunctions.end() && (name.ends_with('f') || name.ends_with('l')))
    found = kFunctions.find(name.substr(0, name.size() - 1));
  return found != kFunctions.end() ? std::optional(found->second) : std::nullopt;
}

bool isSecureWord(std::string_view name) {
  return name == "private" || name == "open" || name == "input" || name == "output" ||
         name == "bound";
}

bool isExcluded(std::string_view name) {
  return exclusionOf(name) != nullptr;
}

std::nullptr_t reportExcluded(const DiagnosticKind& feature, const std::string& what,
                              Location location, Reporter& reporter) {
  const Exclusion& entry = *std::ranges::find(kExclusions, &feature, &Exclusion::kind);
  reporter.report(
      feature, location,
      what + ": secure C has no " + std::string(entry.lack) + "; " + std::string(entry.advice));
  return nullptr;
}

bool reportIfExcluded(std::string_view name, Location location, Reporter& reporter) {
  const Exclusion* entry = exclusionOf(name);
  if (entry == nullptr && !name.starts_with("__builtin_")) return false;
  if (entry != nullptr && entry->kind != &kUnsupported) {
    reportExcluded(*entry->kind, "cannot use " + code(name), location, reporter);
  } else {
    const std::string advice(entry != nullptr ? entry->advice : "write the code in C");
    reporter.report(kUnsupported, location, code(name) + " is not part of secure C; " + advice);
  }
  return true;
}

void reportUndeclared(std::string_view noun, std::string_view name, Location location,
                      Reporter& reporter) {
  if (reportIfExcluded(name, location, reporter)) return;
  std::string message = "undeclared " + std::string(noun) + " " + code(name);
  const auto* header = std::ranges::find_if(
      kHeaders, [&](const Header& candidate) { return isAmong(name, candidate.declares); });
  if (header != kHeaders.end()) {
    message += "; add `#include " + std::string(header->name) + "`";
  } else if (noun == "function") {
    message += "; define it, or give its prototype, before this call";
  }
  reporter.report(kUndeclared, location, message);
}

}  // namespace secc::frontend
