/* Where tokens come from, where they go, and where they never appear. */
#include "tests/remote/ember-test-server.h"

#define WITH_TOKEN "EMBERSCOPE_SERVER=$A EMBERSCOPE_TOKEN=tok-s3cret "
#define BASIC "Basic YW5uOnB3LXMzY3JldA=="

static void
expect_requests(const char *lines)
{
  ember_test_expect("cat requests.log; : >requests.log", lines);
}

static void
test_environment(void)
{
  ember_test_run(0, WITH_TOKEN "emberscope report $A/private/a.folded");
  expect_requests("0 /private/a.folded Bearer tok-s3cret\n");
  ember_test_run(0, "EMBERSCOPE_SERVER_CLOUD=$A EMBERSCOPE_TOKEN_CLOUD=ann:pw-s3cret "
                    "emberscope report $A/private/a.folded");
  expect_requests("0 /private/a.folded " BASIC "\n");
  ember_test_run(0, WITH_TOKEN "emberscope report \"parca+$A/private?type=cpu\"");
  ember_test_run_saying(1,
                        "EMBERSCOPE_SERVER=$A EMBERSCOPE_TOKEN=old "
                        "emberscope report $A/private/a.folded",
                        "Check the token");
}

static void
test_bound(void)
{
  ember_test_run_saying(1, WITH_TOKEN "emberscope report $B/private/a.folded",
                        "together with EMBERSCOPE_SERVER=http://127.0.0.1:");
  ember_test_run(1, "EMBERSCOPE_TOKEN=tok-s3cret emberscope report $A/private/a.folded");
  expect_requests("1 /private/a.folded None\n0 /private/a.folded None\n");
}

static void
test_redirects(void)
{
  ember_test_run(0, WITH_TOKEN "emberscope report $A/redirect/x?to=/private/a.folded");
  ember_test_run(0, "emberscope report http://ann:pw-s3cret@$HOST/redirect/x?to=/private/a.folded");
  ember_test_run(0, ": >requests.log");

  ember_test_run(0, WITH_TOKEN "emberscope report $A/moved/a.folded");
  expect_requests("0 /moved/a.folded Bearer tok-s3cret\n1 /a.folded None\n");
  ember_test_run_saying(1, "emberscope report http://ann:pw-s3cret@$HOST/moved/private/a.folded",
                        "was sent no token");
  expect_requests("0 /moved/private/a.folded " BASIC "\n1 /private/a.folded None\n");
  ember_test_run_saying(1, "emberscope report $A/moved/a.folded?token=tok-s3cret",
                        "would get the token");
  expect_requests("0 /moved/a.folded?token=tok-s3cret None\n");
  ember_test_run_saying(1, WITH_TOKEN "emberscope report pyroscope+$A/moved", "redirects to");
  expect_requests("0 /moved/querier.v1.QuerierService/ProfileTypes Bearer tok-s3cret\n");

  /* Another name, another scheme, and there and back again. */
  ember_test_run(0, "export EMBERSCOPE_CA_FILE=ca.pem " WITH_TOKEN "; for to in "
                    "http://localhost:${A##*:} $S $B/redirect/x?to=$A; do "
                    "emberscope report $A/redirect/x?to=$to/a.folded || exit; done");
  ember_test_expect("grep -c s3cret requests.log; grep ' /a.folded' requests.log",
                    "3\n0 /a.folded None\n2 /a.folded None\n0 /a.folded None\n");
}

static void
test_never_shown(void)
{
  ember_test_write(
      "try",
      "echo 'no count for tok-s3cret' >>a.folded\n"
      "for url in http://ann:pw-s3cret@$HOST/private/a.folded \\\n"
      "  $A/private/a.folded?token=tok-s3cret \"$A/private/a.folded;jsessionid=0-s3cret\"; do\n"
      "  emberscope report $url && emberscope report --json --by file $url b.folded || exit\n"
      "  for to in svg speedscope folded; do emberscope export --to $to $url || exit; done\n"
      "  emberscope diff --to svg --baseline $url $url || exit\n"
      "  emberscope diff --baseline $url $url -o x.ember && zstd -dc x.ember | strings || exit\n"
      "done\n"
      "for url in http://ann:pw-s3cret@$HOST/error/a $A/error/a?api_key=k%2Fs3cret $A/error/a \\\n"
      "  http://ann:s3cret/x@127.0.0.1:port/a parca+$A?token=s3cret parca+$A/error \\\n"
      "  $A/error/eyJhbG.s3cret.c2ln/a; do\n"
      "  emberscope report $url && exit 1\n"
      "done\n"
      "emberscope report htp://ann:s3cret@$HOST/a?key=s3cret\n"
      "emberscope report --limit $A/a?token=s3cret\n"
      "emberscope export b.folded -o $A/a.svg?token=s3cret\n"
      "exit 0\n");
  const char *output = ember_test_run(0, WITH_TOKEN "sh try 2>&1");

  ember_test_assert_holds(output, "a.folded?token=REDACTED:5: warning");
  ember_test_assert_holds(output, "disk full Basic …");
  g_assert_null(strstr(output, "s3cret"));
  g_assert_null(strstr(output, "ann:"));
  ember_test_run_saying(1, "emberscope report $A/a.folded?token=REDACTED", "secret was left out");
}

static void
test_keyring(void)
{
  ember_test_write("try",
                   "printf pw | gnome-keyring-daemon --foreground --unlock --components=secrets &\n"
                   "trap \"kill $!\" EXIT\n"
                   "gdbus wait --session --timeout 60 org.freedesktop.secrets\n"
                   "printf tok-s3cret | secret-tool store --label=x application emberscope "
                   "server $A || exit\n"
                   "emberscope report $A/private/a.folded && "
                   "! emberscope report $B/private/a.folded\n");
  ember_test_run(0, "mkdir -m 700 run; HOME=$PWD XDG_DATA_HOME=$PWD XDG_RUNTIME_DIR=$PWD/run "
                    "dbus-run-session sh try");
  expect_requests("0 /private/a.folded None\n0 /private/a.folded Bearer tok-s3cret\n"
                  "1 /private/a.folded None\n");
}

int
main(int argc, char **argv)
{
  g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
  g_test_init(&argc, &argv, NULL);
  ember_test_add_with_server("/tokens/environment", test_environment);
  ember_test_add_with_server("/tokens/bound", test_bound);
  ember_test_add_with_server("/tokens/redirects", test_redirects);
  ember_test_add_with_server("/tokens/never-shown", test_never_shown);
  ember_test_add_with_server("/tokens/keyring", test_keyring);
  return g_test_run();
}
