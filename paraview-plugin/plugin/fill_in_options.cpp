// Copies a proxy's XML from TEMPLATE to OUT, with the writer's options as properties.

#include <fstream>
#include <iostream>
#include <sstream>

#include "wavepatch/adapt/saving.hpp"

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: fill_in_options TEMPLATE OUT\n";
    return 2;
  }
  std::ostringstream xml;
  xml << std::ifstream(argv[1]).rdbuf();
  std::ofstream out(argv[2]);
  out << wavepatch::adapt::with_option_properties(xml.str());
  return xml && out.flush() ? 0 : 1;
}
