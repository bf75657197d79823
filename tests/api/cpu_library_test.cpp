#include "mipfold/reduce.hpp"
#include "support/errors.hpp"
#include "support/images.hpp"

namespace mipfold::testing {
namespace {

TEST(Library, FloatsAreLinearUnderTheDefaultTransfer) {
  const std::array values{0.0F, 1.0F};
  const ImageView source{{2, 1}, {Channels::r, Encoding::float32}, std::as_bytes(std::span(values)).data()};
  EXPECT_EQ(samples_of(reduce(source, {By{2}}).front()).front(), 0.5);
  EXPECT_ERROR(reduce(source, {By{2}, {.coverage = 0.5}}), bad_request, "needs alpha");
}

}  // namespace
}  // namespace mipfold::testing
