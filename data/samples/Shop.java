// The program behind the sample profile: a small web shop and, in another process, its customers.
// Every two seconds the catalog is rebuilt under a lock that all requests need: that is the stall.
package shop;

import com.sun.net.httpserver.*;
import java.io.*;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.security.GeneralSecurityException;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.*;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

record Product(String name, BigDecimal price) implements Comparable<Product> {
  public int compareTo(Product other) {
    return price.compareTo(other.price);
  }
}

class Catalog implements Runnable {
  static final String[] WORDS = "oak iron wool lamp desk chair kettle rug shelf clock".split(" ");
  static final Pattern SPACE = Pattern.compile("\\s+");
  final ReadWriteLock lock = new ReentrantReadWriteLock();
  Map<String, List<Product>> index;

  public void run() {
    lock.writeLock().lock();
    try {
      index = buildIndex(loadProducts());
    } finally {
      lock.writeLock().unlock();
    }
  }

  List<Product> loadProducts() {
    Random random = new Random(1);
    List<Product> products = new ArrayList<>();
    for (int i = 0; i < 80_000; i++) {
      String name = String.join(" ", WORDS[random.nextInt(10)], WORDS[random.nextInt(10)]);
      products.add(new Product(name, BigDecimal.valueOf(random.nextInt(90_000), 2)));
    }
    Collections.sort(products);
    return products;
  }

  Map<String, List<Product>> buildIndex(List<Product> products) {
    Map<String, List<Product>> words = new TreeMap<>();
    for (String word : WORDS) words.put(word, new ArrayList<>());
    for (Product product : products)
      for (String word : SPACE.split(product.name())) words.get(word).add(product);
    return words;
  }

  List<Product> find(String word, int limit) {
    lock.readLock().lock();
    try {
      return new ArrayList<>(index.get(word).subList(0, limit));
    } finally {
      lock.readLock().unlock();
    }
  }
}

class Sessions {
  static byte[] verifyToken(String token) throws IOException {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(new byte[32], "HmacSHA256"));
      byte[] digest = token.getBytes(StandardCharsets.UTF_8);
      for (int round = 0; round < 300; round++) digest = mac.doFinal(digest);
      return digest;
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }
}

class Pricing {
  static final BigDecimal TAX = new BigDecimal("1.19");

  static BigDecimal total(List<Product> cart) {
    BigDecimal sum = BigDecimal.ZERO;
    for (Product product : cart) sum = sum.add(withTax(product.price()));
    return sum;
  }

  static BigDecimal withTax(BigDecimal price) {
    return price.multiply(TAX).setScale(2, RoundingMode.HALF_EVEN);
  }
}

class Pages {
  static String render(List<Product> products) {
    StringBuilder page = new StringBuilder();
    for (Product product : products)
      page.append("<li>").append(product.name()).append(product.price().toPlainString());
    return page.toString();
  }

  static byte[] compress(String page) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(bytes)) {
      gzip.write(page.getBytes(StandardCharsets.UTF_8));
    }
    return bytes.toByteArray();
  }
}

record Receipt(Path journal, List<Product> cart) implements Runnable {
  public void run() {
    try {
      Files.writeString(journal, Pages.render(cart));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

record Router(Catalog catalog, Executor receipts, Path journal) implements HttpHandler {
  public void handle(HttpExchange exchange) throws IOException {
    URI uri = exchange.getRequestURI();
    String page = uri.getPath().equals("/search") ? search(uri.getQuery()) : checkout(uri.getQuery());
    byte[] body = Pages.compress(page);
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  String search(String word) {
    return Pages.render(catalog.find(word, 500));
  }

  String checkout(String word) throws IOException {
    Sessions.verifyToken(word);
    List<Product> cart = catalog.find(word, 1500);
    receipts.execute(new Receipt(journal, cart.subList(0, 400)));
    return Pricing.total(cart).toPlainString();
  }
}

record Pool(String name, AtomicInteger count) implements ThreadFactory {
  Pool(String name) {
    this(name, new AtomicInteger());
  }

  public Thread newThread(Runnable work) {
    return new Thread(work, name + "-" + count.incrementAndGet());
  }
}

public class Shop {
  static final int PORT = 18473;

  static void serve(Path journal) throws IOException {
    Catalog catalog = new Catalog();
    catalog.run();
    Executors.newScheduledThreadPool(1, new Pool("catalog"))
        .scheduleAtFixedRate(catalog, 2, 2, TimeUnit.SECONDS);
    Executor receipts = Executors.newFixedThreadPool(2, new Pool("receipts"));
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", PORT), 0);
    server.setExecutor(Executors.newFixedThreadPool(4, new Pool("request-handler")));
    server.createContext("/", new Router(catalog, receipts, journal));
    server.start();
  }

  static void browse() throws IOException {
    for (Random random = new Random(); ; LockSupport.parkNanos(random.nextInt(7_000_000))) {
      String page = random.nextInt(5) < 3 ? "/search?" : "/checkout?";
      URL url = new URL("http", "127.0.0.1", PORT, page + Catalog.WORDS[random.nextInt(10)]);
      try (InputStream reply = url.openStream()) {
        reply.readAllBytes();
      }
    }
  }

  public static void main(String[] arguments) throws IOException {
    if (arguments[0].equals("serve")) serve(Path.of(arguments[1]));
    else browse();
  }
}
