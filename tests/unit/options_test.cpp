#include "wavepatch/options.hpp"

#include "tests/support/samples.hpp"

namespace wavepatch::testing {
namespace {

TEST(Options, EachTakesItsOwnValueBack) {
  for (const NamedOption& option : NamedOption::all()) {
    WriteOptions write;
    FieldOptions field;
    const std::string text = !option.choices.empty()                   ? option.choices.back()
                             : option.form == NamedOption::Form::sizes ? "2,4,8"
                             : option.form == NamedOption::Form::on_off
                                 ? (option.get({}, {}) == "on" ? "off" : "on")
                             : option.name == "buffer-bytes" ? "8192"
                             : option.is_error_bound         ? "0.5"
                                                             : "3";
    EXPECT_NE(option.get(write, field), text) << option.name;
    option.set(text, write, field);
    EXPECT_EQ(option.get(write, field), text) << option.name;
  }
}

TEST(Options, AFieldsOwnBoundReplacesEitherGeneralOneAndPositionsTakeOnlyTheCodec) {
  WriteSettings settings;
  settings.set("relative-tolerance", "0.5");
  settings.set("fill", "-1");
  settings.set("codec", "zfp");
  settings.set_for_field("T", "tolerance", "2");
  EXPECT_EQ(settings.options_for("T", false).bound(), (ErrorBound{2, 0}));
  EXPECT_TRUE(settings.options_for("T", false).fill);
  EXPECT_EQ(settings.options_for(kPosition, false).bound(), (ErrorBound{0, 0.5}));
  const FieldOptions position = settings.options_for(kPosition, true);
  EXPECT_TRUE(position.bound().is_exact() && !position.fill && position.codec == Codec::zfp);

  constexpr auto kWrong = ErrorKind::invalid_argument;
  EXPECT_TRUE(fails_with(kWrong, "not both", [&] { settings.set("tolerance", "1"); }));
  EXPECT_TRUE(fails_with(kWrong, "field 'T': there is no option 'patch'",
                         [&] { settings.set_for_field("T", "patch", "8"); }));
}

}  // namespace
}  // namespace wavepatch::testing
