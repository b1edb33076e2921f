/* Java thread dumps. */
#include "tests/binary/ember-test-checks.h"
#include "tests/support/ember-test-events.h"

static void
test_states(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("jstack", "two-dumps.txt");

  ember_test_assert_stacks(
      profile, NULL,
      "shop.Main.main;shop.Main$$Lambda$1/0x0000000800c01000.run;shop.Cart.total 1\n");
  ember_test_assert_stacks(profile, "blocked", "shop.Main.main;shop.Cart.add 1\n");
  g_assert_cmpint(ember_test_metric(profile, "all_states")->total, ==, 4);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
  ember_test_assert_note(profile, "deadlock");
}

static void
test_details(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("jstack", "two-dumps.txt");
  const EmberFunction *wait = ember_test_get_function(profile, "java.lang.Object.wait");

  g_assert_cmpstr(wait->module, ==, "java.base");
  g_assert_cmpstr(wait->file, ==, "Object.java");
  g_assert_false(wait->is_ambiguous);
  g_assert_cmpuint(ember_test_get_frame(profile, "shop.Cart.total")->line, ==, 40);
  g_assert_cmpstr(ember_test_sample_thread(profile, 1)->name, ==, "say \"hi\"");
  g_assert_cmpint(ember_test_sample_thread(profile, 1)->tid, ==, 0x65);
  g_assert_cmpint(profile->timing, ==, EMBER_TIMING_TIMES);
  g_assert_cmpint(profile->sample_time[3], ==, 3000000000);
}

static void
test_virtual_threads(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("jstack", "virtual-threads.txt");

  ember_test_assert_stacks(profile, "runnable",
                           "java.util.concurrent.ForkJoinWorkerThread.run;"
                           "jdk.internal.vm.Continuation.run;java.lang.VirtualThread.run;"
                           "shop.Cart.total 1\n");
}

static void
test_dump_to_file(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("jstack", "dump-to-file.txt");

  ember_test_assert_stacks(profile, "runnable", "shop.Cart.total 1\n");
  ember_test_assert_stacks(profile, "all_states",
                           "shop.Cart.total 1\nshop.Main.main;java.lang.Thread.sleep0 1\n");
  ember_test_assert_note(profile, "no state");
  g_assert_cmpint(profile->timing, ==, EMBER_TIMING_ORDER);
}

static void
test_runnable_in_name_only(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "jstack",
      ember_text(
          "#9 \"Reference Handler\" RUNNABLE\n"
          "    at java.base/java.lang.ref.Reference.waitForReferencePendingList(Native Method)\n"
          "#22 \"unblocker\" RUNNABLE\n"
          "    at java.base/java.lang.VirtualThread.takeVirtualThreadListToUnblock(Native Method)\n"
          "#23 \"\" virtual RUNNABLE\n"
          "    at shop.Cart.total(Cart.java:40)\n"
          "#24 \"carrier\" RUNNABLE\n"
          "    at java.base/jdk.internal.vm.Continuation.run(Continuation.java:254)\n"));

  ember_test_assert_stacks(profile, "runnable", "shop.Cart.total 1\n");
  g_assert_cmpint(ember_test_metric(profile, "all_states")->total, ==, 4);
}

static void
test_forced(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("jstack", "forced.txt");

  ember_test_assert_stacks(profile, "runnable", "shop.Main.main;shop.Cart.total 1\n");
  g_assert_cmpuint(ember_test_get_frame(profile, "shop.Main.main")->line, ==, 7);
  g_assert_cmpint(ember_test_metric(profile, "all_states")->total, ==, 2);
}

static void
test_damage(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("jstack", ember_text("\"a\" Id=3 BLOCKED on x owned by \"b\" Id=4\n"
                                           "\tat a.A.f(A.java:1)\n"
                                           "java.io.IOException: from the log\n"
                                           "\tat a.A.g(A.java:2)\n"
                                           "\"b\" Id=4 RUNNABLE\n"
                                           "\tat a.A.h(A.java:3)\n"
                                           "\tat a.A.cu"));

  ember_test_assert_stacks(profile, "all_states", "a.A.f 1\na.A.h 1\n");
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "a");
  ember_test_assert_warning(profile, 4, "no thread");
  ember_test_assert_warning(profile, 7, "cut short");
  ember_test_refuse(NULL, ember_text("Full thread dump\n"), EMBER_ERROR_EMPTY, "");
}

static void
test_state_in_header(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "jstack",
      ember_text("\"a\" prio=5 nid=0x1 runnable [0x1]\n\tat m.A.grind(A.java:1)\n\n"
                 "\"b\" prio=5 nid=0x2 waiting for monitor entry\n\tat m.A.fill(A.java:2)\n\n"
                 "\"not runnable\" prio=5 nid=0x3 sleeping\n\tat m.A.rest(A.java:3)\n\n"
                 "\"d\" prio=5 nid=0x4 runnable\n   java.lang.Thread.State: WAITING\n"
                 "\tat m.A.park(A.java:4)\n"));

  ember_test_assert_stacks(profile, "runnable", "m.A.grind 1\n");
  ember_test_assert_stacks(profile, "blocked", "m.A.fill 1\n");
  g_assert_cmpstr(ember_test_metric(profile, "runnable")->measure, ==, "cpu");
  g_assert_cmpstr(ember_test_metric(profile, "all_states")->measure, ==, "wall");
  g_assert_cmpstr(ember_test_metric(profile, "blocked")->measure, ==, "locks");
}

static void
test_unquoted_names(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "jstack", ember_text("pool 1 id=7 state=RUNNABLE\n    at m.A.grind(A.java:1)\n\n"
                           "\"amqp://me:hunter2@queue/\" id=8 state=BLOCKED\n"
                           "    at m.A.fill(A.java:2)\n"));

  ember_test_assert_stacks(profile, "runnable", "m.A.grind 1\n");
  ember_test_assert_stacks(profile, "blocked", "m.A.fill 1\n");
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "pool 1");
  g_assert_cmpint(ember_test_sample_thread(profile, 0)->tid, ==, 7);
  g_assert_cmpstr(ember_test_sample_thread(profile, 1)->name, ==, "amqp://queue/");
}

static void
test_locks(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("jstack", "locks.txt");

  ember_test_assert_sample_labels(profile, "class=shop.Ledger owner=flusher state=blocked\n"
                                           "state=sleeping\n"
                                           "class=shop.Ledger state=waiting\n"
                                           "class=shop.Gate$Sync owner=flusher state=parked\n"
                                           "state=in I/O\n"
                                           "class=int[] state=waiting\n"
                                           /* The second dump does not say who holds it. */
                                           "class=shop.Ledger state=blocked\n"
                                           "state=running\n");
}

static void
test_management_locks(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "jstack", ember_text("\"a\" Id=1 BLOCKED on shop.Ledger@5e owned by \"b \"x\"\" Id=2\n"
                           "\tat shop.Ledger.post(Ledger.java:3)\n"
                           "\t-  blocked on shop.Ledger@5e\n\n"
                           "#3 \"c\" BLOCKED\n"
                           "    at shop.Till.open(Till.java:9)\n"
                           "    - waiting to lock <shop.Till@7>\n\n"
                           "#4 \"d\" RUNNABLE\n"
                           "    at shop.Till.count(Till.java:19)\n"
                           "    - locked <shop.Till@7>\n\n"
                           "#5 \"e\"\n"
                           "      shop.Till.run(Till.java:1)\n"));

  ember_test_assert_sample_labels(profile, "class=shop.Ledger owner=b \"x\" state=blocked\n"
                                           "class=shop.Till owner=d state=blocked\n"
                                           "state=running\n"
                                           "\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/jstack/states", test_states);
  g_test_add_func("/jstack/details", test_details);
  g_test_add_func("/jstack/virtual-threads", test_virtual_threads);
  g_test_add_func("/jstack/runnable-in-name-only", test_runnable_in_name_only);
  g_test_add_func("/jstack/dump-to-file", test_dump_to_file);
  g_test_add_func("/jstack/forced", test_forced);
  g_test_add_func("/jstack/damage", test_damage);
  g_test_add_func("/jstack/state-in-header", test_state_in_header);
  g_test_add_func("/jstack/unquoted-names", test_unquoted_names);
  g_test_add_func("/jstack/locks", test_locks);
  g_test_add_func("/jstack/management-locks", test_management_locks);
  return g_test_run();
}
