// The command line inside a host program that has taken on the locale of its environment.
#include <clocale>
#include <iostream>
#include <locale>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  std::locale::global(std::locale(""));  // This calls setlocale too.
  std::cout.imbue(std::locale());
  std::cerr.imbue(std::locale());
  if (argc > 1) return wavepatch::cli::run(argc, argv, nullptr);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread.
  std::cout << 1234.5 << ' ' << std::localeconv()->decimal_point << '\n';
  return 0;
}
