// Has javac compile generated sources, again and again, until it has allocated some megabytes. The
// work is fixed rather than the time, so a busy machine records as many events as an idle one.
// usage: java Compile.java MEGABYTES
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import javax.tools.*;

public class Compile {
    static final String TEMPLATE = """
        import java.util.*;

        public class UnitN implements Comparable<UnitN> {
            private final Map<String, List<Integer>> prices = new HashMap<>();
            private int total = N;

            public int compareTo(UnitN other) {
                return Integer.compare(total, other.total);
            }

            int add(String name, int price) {
                prices.computeIfAbsent(name, key -> new ArrayList<>()).add(price);
                for (int i = 0; i < price; i++)
                    total += i % 3 == 0 ? name.length() : i;
                return total;
            }
        }
        """;

    static JavaFileObject generate(int number) {
        URI name = URI.create("string:///Unit" + number + ".java");
        return new SimpleJavaFileObject(name, JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreErrors) {
                return TEMPLATE.replaceAll("N\\b", Integer.toString(number));
            }
        };
    }

    static JavaFileManager discardOutput(JavaFileManager files) {
        return new ForwardingJavaFileManager<>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location location, String name,
                                                       JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("null:///" + name), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return OutputStream.nullOutputStream();
                    }
                };
            }
        };
    }

    public static void main(String[] arguments) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        JavaFileManager files = discardOutput(javac.getStandardFileManager(null, null, null));
        List<JavaFileObject> sources = new ArrayList<>();

        for (int number = 0; number < 200; number++)
            sources.add(generate(number));
        while (threads.getCurrentThreadAllocatedBytes() < Long.parseLong(arguments[0]) << 20)
            if (!javac.getTask(null, files, null, List.of("-proc:none"), null, sources).call())
                System.exit(1);
    }
}
