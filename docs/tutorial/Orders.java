// An order service with four planted faults, for the manual to find: a slow coupon search, an
// allocation in a loop, a lock that is held too long, and forced collections.
// -Dfixed=true mends the first.
import java.util.*;
import java.util.concurrent.*;
import jdk.jfr.Event;
import jdk.jfr.Name;

public class Orders {
  @Name("Request")
  static class Request extends Event {
    int order;
  }

  static final Ledger ledger = new Ledger();
  static final List<long[]> cache = new ArrayList<>();

  static void handle(int order) {
    Request request = new Request();
    request.order = order;
    request.begin();
    long price = Tax.add(Cart.total(Cart.parse(order)));
    ledger.post(price - Coupons.discount(order));
    request.commit();
  }

  static void every(int milliseconds, String name, Runnable work) {
    ThreadFactory daemon = task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
    Executors.newSingleThreadScheduledExecutor(daemon)
        .scheduleWithFixedDelay(work, milliseconds, milliseconds, TimeUnit.MILLISECONDS);
  }

  public static void main(String[] arguments) {
    for (int i = 0; i < 2_000_000; i++) cache.add(new long[2]);
    every(900, "ledger-auditor", ledger::audit);
    every(2000, "cache-janitor", System::gc);
    for (int worker = 1; worker <= 2; worker++)
      new Thread(() -> { for (int i = 0; i < 1200; i++) handle(i); }, "worker-" + worker).start();
  }
}

record LineItem(long product, long quantity, long price) {}

class Cart {
  static LineItem[] parse(int order) {
    LineItem[] items = new LineItem[10_000];
    for (int i = 0; i < items.length; i++) items[i] = new LineItem(i, 1 + order % 3, i % 97);
    return items;
  }

  static long total(LineItem[] items) {
    long sum = 0;
    for (int i = 0; i < items.length; i++) sum += items[i].quantity() * items[i].price();
    return sum;
  }
}

class Tax {
  static long add(long price) {
    for (int rule = 1; rule < 300_000; rule++) price += price % rule == 7 ? 1 : 0;
    return price;
  }
}

class Coupons {
  static final boolean FIXED = Boolean.getBoolean("fixed");
  static final List<String> list = new ArrayList<>();
  static final Set<String> set = new HashSet<>();

  static {
    for (int i = 0; i < 20_000; i++) list.add("SAVE-" + (100_000 + i));
    set.addAll(list);
  }

  static int discount(int order) {
    int found = 0;
    for (int i = 0; i < 20; i++) {
      String code = "SAVE-" + (119_000 + order + i);
      if (FIXED ? set.contains(code) : list.contains(code)) found++;
    }
    return found;
  }
}

class Ledger {
  long balance;
  long checksum;

  synchronized void post(long amount) {
    balance += amount;
  }

  synchronized void audit() {
    checksum = recount();
  }

  long recount() {
    long sum = balance;
    for (int entry = 1; entry < 25_000_000; entry++) sum = sum * 31 + sum % entry;
    return sum;
  }
}
