#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;

class Completion : public Workspace {
 protected:
  Completion() { ok("mkdir sub bin; touch 'so long.rdv' shot.png movie.mkv bin/glxgadget; chmod +x bin/*"); }

  // What an interactive bash makes of this line and a Tab.
  [[nodiscard]] std::string completed(const std::string& typed) const {
    write("typed", typed + "\t\x01>line echo \nexit\n");
    return ok(R"(for tool in rdvenc rdvdec rdvplay rdvrec; do $tool --help-bash; done >rc
      echo 'PATH=$PWD/bin; unset HISTFILE' >>rc; rm -f line
      INPUTRC=/dev/null TERM=dumb bash --rcfile rc -i <typed >&2; cat line)");
  }
};

TEST_F(Completion, ThoseThatReadRdvOfferOnlyThatAndFolders) {
  EXPECT_EQ(completed("rdvplay so"), "rdvplay so long.rdv\n");
  EXPECT_EQ(completed("rdvplay so\\ l"), "rdvplay so long.rdv\n");
  EXPECT_EQ(completed("rdvplay sh"), "rdvplay sh\n");
  EXPECT_EQ(completed("rdvdec --verify su"), "rdvdec --verify sub/\n");
  EXPECT_EQ(completed("rdvenc mo"), "rdvenc movie.mkv\n");
}

TEST_F(Completion, AFlagOffersFilesOnlyIfItTakesOne) {
  EXPECT_EQ(completed("rdvdec --against mo"), "rdvdec --against movie.mkv\n");
  EXPECT_EQ(completed("rdvdec --output=mo"), "rdvdec --output=movie.mkv\n");
  EXPECT_EQ(completed("rdvdec --format=mo"), "rdvdec --format=mov\n");
  EXPECT_EQ(completed("rdvenc --from mo"), "rdvenc --from mo\n");
  EXPECT_EQ(completed("rdvrec --audio mo"), "rdvrec --audio mo\n");
  EXPECT_EQ(completed("rdvrec --audio --sel"), "rdvrec --audio --select\n");
}

TEST_F(Completion, ACommandFollowsTheDashes) {
  EXPECT_EQ(completed("rdvrec --gl -- glxg"), "rdvrec --gl -- glxgadget\n");
  EXPECT_EQ(completed("rdvrec -- glxgadget mo"), "rdvrec -- glxgadget movie.mkv\n");
}

using ManPage = Workspace;

TEST_F(ManPage, ThePlayersListsItsKeys) {
  EXPECT_THAT(ok("rdvplay --help-man"), testing::AllOf(HasSubstr(".SH KEYS"), HasSubstr("5 s back, forward")));
  EXPECT_THAT(ok("rdvenc --help-man"), testing::Not(HasSubstr("KEYS")));
}

}  // namespace
}  // namespace rdv::test
