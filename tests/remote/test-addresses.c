/* What is decided from an address alone. Nothing here is sent anywhere. */
#include "app/remote/ember-credentials.h"
#include "app/remote/ember-http.h"
#include "app/remote/ember-server-query.h"
#include "tests/cli/ember-test-shell.h"

static void
test_redacting(void)
{
  static const char *const cases[][2] = {
      {"http://h.test/debug/pprof/profile?seconds=30&gc=1", NULL},
      {"https://h.test:8443/a@b/c?to=x@y", NULL},
      {"https://h.test/a?author=ann&design=2", NULL},
      {"http://[::1]:6060/a@b", NULL},
      {"parca+https://h.test?label.api_key=shown&type=cpu", NULL},
      {"HTTPS://ann:pw@h.test/a#access_token=x", "https://h.test/a"},
      {"https://ann:p@w@h.test/a", "https://h.test/a"},
      {"https://ann:p/w?#@h.test/a", "https://h.test/a"},
      {"https://just-a-token@h.test", "https://h.test"},
      {"https://h.test/a?X-Amz-Signature=x&n=1&API%5FKEY=y;z&p=eyJhbG",
       "https://h.test/a?X-Amz-Signature=REDACTED&n=1&API%5FKEY=REDACTED&p=REDACTED"},
      {"https://h.test:port/a?n=1;token=x", "https://h.test:port/a?n=1;token=REDACTED"},
      {"https://h.test/a b\033\xff?key=\xff", "https://h.test/a%20b%1B%FF?key=REDACTED"},
      {"https://h.test/day=7/eyJust.pprof;v=2", NULL},
      {"parca+https://h.test?label.path=/REDACTED", NULL},
      {"https://h.test/a.jfr;jsessionid=0A1B?n=1", "https://h.test/a.jfr;jsessionid=REDACTED?n=1"},
      {"https://h.test/cdn_token=x;y/a", "https://h.test/cdn_token=REDACTED/a"},
      {"https://h.test/get/eyJhbG.eyJzdW.c2ln/a", "https://h.test/get/REDACTED/a"},
      {"https://h.test/a?eyJhbG.eyJzdW.c2k=", "https://h.test/a?REDACTED"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *shown = ember_url_redact(cases[i][0]);

    g_assert_cmpstr(shown, ==, cases[i][cases[i][1] != NULL]);
    g_assert_cmpint(ember_url_is_redacted(shown), ==, cases[i][1] && strstr(shown, "REDACTED"));
    g_assert_false(ember_url_is_redacted(cases[i][0]));
  }
}

static void
test_no_scheme(void)
{
  static const char *const cases[][2] = {
      {"ann:hunter2@h.test/heap", "h.test/heap"},
      {"ann:hun/ter2@h.test", "h.test"},
      {"h.test/heap?gc=1&token=hunter2", "h.test/heap?gc=1&token=REDACTED"},
      {"localhost:6060/debug/pprof/heap", "localhost:6060/debug/pprof/heap"},
      {"h.test/heap;jsessionid=hunter2", "h.test/heap;jsessionid=REDACTED"},
      {"runs/keyspace=1/a.folded"},
      {"runs/12:30@noon.folded"},
      {"what?.folded"},
      {"http://ann:hunter2@h.test"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_autofree char *expected = g_strconcat("There is no file ", cases[i][1], ". An address", NULL);

    g_assert_cmpint(ember_url_check_argument(cases[i][0], &error), ==, !cases[i][1]);
    g_assert_true(!error || g_str_has_prefix(error->message, expected));
  }
}

static void
test_no_scheme_in_commands(void)
{
  ember_test_run(0, "emberscope diff a.folded ann:hunter2@h.test/heap 2>said; test $? = 1 &&"
                    "grep -q 'no file h.test/heap' said && ! grep -q hunter2 said");
  ember_test_run(0, "cp a.folded a:b@c && emberscope thumbnail a:b@c a:b@2x.png &&"
                    "emberscope report a:b@c");
}

static void
expect_token(const char *address, const char *expected)
{
  g_autoptr(EmberUrl) url = ember_url_new(address, NULL);
  g_autofree char *token = ember_credentials_dup_token(url);

  g_assert_cmpstr(token, ==, expected);
}

static void
test_binding(void)
{
  ember_credentials_read_environment(
      (const char *const[]){"EMBERSCOPE_SERVER=pyroscope+https://One.test:443/prefix",
                            "EMBERSCOPE_TOKEN=first\n", "EMBERSCOPE_SERVER_B=https://two.test:8443",
                            "EMBERSCOPE_TOKEN_B=second", "EMBERSCOPE_TOKEN_C=third", NULL});
  expect_token("https://one.test/a", "first");
  expect_token("https://two.test:8443", "second");
  expect_token("https://ann:p%40ss@one.test", "ann:p@ss");
  expect_token("http://one.test", NULL);
  expect_token("https://one.test:444", NULL);
  expect_token("https://one.test.other.test", NULL);
  expect_token("https://one.test:x@other.test", "one.test:x");
  expect_token("https://two.test", NULL);
}

static gboolean
may_send(const char *address, const char *token)
{
  g_autoptr(EmberUrl) url = ember_url_new(address, NULL);

  return ember_credentials_check(url, token, NULL);
}

static void
test_cleartext(void)
{
  g_assert_true(may_send("http://plain.test/a?seconds=1", NULL));
  g_assert_true(may_send("https://plain.test", "token"));
  g_assert_true(may_send("http://localhost:4040", "token"));
  g_assert_true(may_send("http://[::1]:4040", "token"));
  g_assert_false(may_send("https://plain.test", "token\r\nX-More: 1"));
  g_assert_false(may_send("http://plain.test", "token"));
  g_assert_false(may_send("http://localhost.plain.test", "token"));
  g_assert_false(may_send("http://ann:pw@plain.test", NULL));
  g_assert_false(may_send("http://plain.test?token=x", NULL));
  g_assert_false(may_send("http://plain.test/a;jsessionid=x", NULL));

  ember_credentials_read_environment(
      (const char *const[]){"EMBERSCOPE_CLEARTEXT=http://a.test:81 http://plain.test", NULL});
  g_assert_true(may_send("http://plain.test", "token"));
  g_assert_false(may_send("http://a.test", "token"));
}

static void
test_redirects(void)
{
  /* From, the Location, and where it leads or why not. */
  static const char *const cases[][3] = {
      {"https://a.test/x/y", "z?n=1", "https://a.test"},
      {"http://a.test/", "https://b.test/?sig=theirs", "https://b.test"},
      {"https://a.test/?key=ours", "/moved?key=ours", "https://a.test"},
      {"https://a.test/?key=ours", "//b.test/?next=%2F%3Fkey%3Dours", "would get the token"},
      {"https://a.test/", "http://a.test/", "not encrypted"},
      {"https://a.test/", "https://localhost/", "on this computer"},
      {"https://a.test/", "file:///a.folded", "not http or https"},
      {"https://a.test/", "parca+https://a.test/", "not http or https"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_autoptr(EmberUrl) from = ember_url_new(cases[i][0], NULL);
    g_autoptr(EmberUrl) to = ember_http_redirect(from, NULL, from, cases[i][1], &error);

    g_assert_true((to != NULL) == g_str_has_prefix(cases[i][2], "https:"));
    ember_test_assert_holds(to ? to->origin : error->message, cases[i][2]);
  }
}

static void
test_labels_stay_text(void)
{
  g_autoptr(EmberServerQuery) query = ember_server_query_parse(
      "parca+https://h.test/p?label.a!=b+c&label.d=~e.*&from=1700000000&to=1700000060500", NULL);

  ember_server_query_add_matcher(query, "k8s.\"x\"!=", "=", "~\"},x=\"\\\n&é#%");
  g_autofree char *url = ember_server_query_dup_url(query);
  g_autofree char *shown = ember_url_redact(url);
  g_autoptr(EmberServerQuery) again = ember_server_query_parse(shown, NULL);
  g_autofree char *selector = ember_server_query_dup_selector(again, NULL);
  g_assert_cmpstr(selector, ==,
                  "{a!=\"b+c\",d=~\"e.*\",\"k8s.\\\"x\\\"!=\"=\"~\\\"},x=\\\"\\\\\\u000a&é#%\"}");
  g_assert_cmpint(again->from, ==, 1700000000000);
  g_assert_cmpint(again->to, ==, 1700000060500);
}

static void
test_times(void)
{
  static const char *const wrong[] = {"now-1", "now+1h", "yesterday", "1700", "", "now-9999999w"};
  g_autoptr(EmberServerQuery) query = ember_server_query_parse("parca+https://h.test", NULL);

  g_assert_cmpint(query->to - query->from, ==, 3600000);
  g_assert_true(ember_server_query_set_range(query, "now-1d-1h30m", "now-1d", NULL));
  g_assert_cmpint(query->to - query->from, ==, 5400000);
  g_assert_true(
      ember_server_query_set_range(query, "2023-11-14T23:13+01:00", "2023-11-14 22:13:20Z", NULL));
  g_assert_cmpint(query->from, ==, 1699999980000);
  g_assert_cmpint(query->to, ==, 1700000000000);
  /* In the local time zone, which main() has set. */
  g_assert_true(ember_server_query_set_range(query, "20231115", "2023-11-15 00:13", NULL));
  g_assert_cmpint(query->from, ==, 1699999200000);
  g_assert_cmpint(query->to, ==, 1699999980000);
  g_assert_false(ember_server_query_set_range(query, "now", "now-1h", NULL));
  for (gsize i = 0; i < G_N_ELEMENTS(wrong); i++)
    g_assert_false(ember_server_query_set_range(query, wrong[i], "now", NULL));
}

int
main(int argc, char **argv)
{
  g_setenv("TZ", "EET-2", TRUE);
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/addresses/redacting", test_redacting);
  g_test_add_func("/addresses/no-scheme", test_no_scheme);
  ember_test_add_shell("/addresses/no-scheme-in-commands", test_no_scheme_in_commands);
  g_test_add_func("/addresses/binding", test_binding);
  g_test_add_func("/addresses/cleartext", test_cleartext);
  g_test_add_func("/addresses/redirects", test_redirects);
  g_test_add_func("/addresses/labels-stay-text", test_labels_stay_text);
  g_test_add_func("/addresses/times", test_times);
  return g_test_run();
}
