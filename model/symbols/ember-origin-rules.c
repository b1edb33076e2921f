/* The names and places of runtimes and of well-known libraries. */
#include "model/symbols/ember-origin.h"

#define RUNTIME(type, words)                                                                       \
  {                                                                                                \
    EMBER_RULE_##type, EMBER_ORIGIN_RUNTIME, words                                                 \
  }
#define LIBRARY(type, words)                                                                       \
  {                                                                                                \
    EMBER_RULE_##type, EMBER_ORIGIN_LIBRARY, words                                                 \
  }

const EmberOriginRule ember_origin_rules[] = {
    /* JVM */
    RUNTIME(NAME, "java. javax. jdk. sun. com.sun. kotlin. kotlinx. scala. clojure. groovy. "
                  "org.codehaus.groovy. Interpreter. StubRoutines call_stub itable␣ vtable␣ I2C. "
                  "jbyte_ jshort_ jint_ jlong_ oop_disjoint JavaCalls:: JavaThread:: JavaMain "
                  "java_start thread_entry thread_native_entry Thread::call_run JVM_ Java_java_ "
                  "Java_sun_ Java_jdk_ jni_ Unsafe_ [vdso"),
    RUNTIME(MODULE,
            "libjvm. jvm.dll libjava. libjli. libnio. libnet. libzip. libjimage. libasyncProfiler "
            "java.base java.logging java.net. java.sql java.xml java.management jdk."),
    LIBRARY(
        NAME,
        "org.springframework. org.apache. org.eclipse. org.hibernate. org.jboss. org.glassfish. "
        "org.junit. org.gradle. org.slf4j. org.postgresql. org.mozilla. org.vertx. org.openjdk. "
        "org.yaml. org.json. jakarta. io.netty. io.vertx. io.grpc. io.undertow. io.quarkus. "
        "io.micronaut. io.micrometer. io.opentelemetry. io.reactivex. io.lettuce. io.ktor. "
        "reactor. akka. okhttp3. okio. retrofit2. redis.clients. ch.qos. com.google.common. "
        "com.google.gson. com.google.protobuf. com.google.inject. com.fasterxml. com.zaxxer. "
        "com.mysql. com.mongodb. com.amazonaws. com.github.benmanes. software.amazon. "
        "net.bytebuddy. android. androidx. com.android. dalvik."),
    /* Android */
    RUNTIME(
        MODULE,
        "app_process linker64 libandroid_runtime. libartbase. libart- libdexfile. "
        "libnativeloader. libjavacore. libopenjdk core-oj. core-libart. boot.oat boot-framework."),
    LIBRARY(
        MODULE,
        "framework.jar libandroid. libandroidfw. libbinder. libbinder_ndk. libcutils. "
        "libgui. libhidlbase. libhwui. libminikin. libEGL libGLES libvulkan. android.hardware."),
    /* C, C++ and the system */
    RUNTIME(NAME,
            "std:: __gnu_cxx:: __cxx __cxa_ operator␣new operator␣delete _start. start. "
            "start_thread. clone. clone3. __clone __libc_ __GI_ _IO_ new_do_write _pt_root _dl_ "
            "_int_malloc _int_free "
            "__mem __str __pthread _pthread_ pthread_ thread_start. malloc. calloc. realloc. free. "
            "cfree. memcpy. memmove. memset. memcmp. strlen. strcmp. qsort. qsort_r. "
            "msort_with_tmp syscall. entry_SYSCALL do_syscall_ __x64_sys_ __arm64_sys_ objc_ dyld "
            "RtlUserThreadStart BaseThreadInitThunk (below␣main) (root) (program) (idle) "
            "(garbage␣collect (sweeping) (marking) [unknown [truncated] [no␣stack] "
            "[missing␣frames] [omitted␣frames] [not␣unfolded] [kernel [libc ??"),
    RUNTIME(MODULE,
            "libc. libc- libm. libm- libpthread libdl. libdl- librt. librt- ld-linux ld-musl ld-2. "
            "libstdc++ libc++ libgcc_s libgomp libasan libtsan linux-vdso [vdso [vsyscall [kernel "
            "libsystem_ libdyld libdispatch libobjc libswift dyld CoreFoundation Foundation AppKit "
            "UIKit ntdll. kernel32. KERNEL32. kernelbase. KernelBase. KERNELBASE. ucrtbase. "
            "msvcrt. vcruntime unix. genunix. libart. libxul. XUL. libmozglue"),
    RUNTIME(FILE, "/include/c++/ /sysdeps/"),
    LIBRARY(NAME, "boost:: absl:: folly:: fmt:: Eigen:: google:: grpc:: grpc_core:: nlohmann:: "
                  "spdlog:: tbb::"),
    LIBRARY(LIBRARY_DIR,
            "/usr/lib /lib/x86_64- /lib/aarch64- /lib64/ /nix/store/ /opt/homebrew/ "
            "/site-packages/ /dist-packages/ /node_modules/ /System/Library/ \\Windows\\"),
    LIBRARY(MODULE, "libz. libzstd. liblz4. liblzma. libbz2. libssl. libcrypto. libcurl libsqlite3 "
                    "libglib- libgobject- libgio- libgtk- libQt libicu libpcre libxml2 libjemalloc "
                    "libtcmalloc libopenblas libcuda"),
    LIBRARY(FILE, "/usr/include/ /third_party/ /vendor/ /_deps/ /.conan"),
    /* Rust */
    RUNTIME(NAME, "core:: alloc:: collections:: hashbrown:: __rust __rdl_"),
    RUNTIME(FILE, "/rustc/"),
    LIBRARY(NAME,
            "tokio:: tokio_util:: futures:: futures_util:: futures_core:: hyper:: axum:: actix_ "
            "tower:: mio:: rayon:: rayon_core:: crossbeam_ serde:: serde_json:: regex:: "
            "regex_automata:: rand:: log:: tracing:: parking_lot:: parking_lot_core:: criterion::"),
    LIBRARY(FILE, "/.cargo/registry/ /.cargo/git/"),
    /* Go */
    RUNTIME(GO_NAME, "archive. bufio. bytes. cmp. compress. container. context. crypto. database. "
                     "encoding. errors. flag. fmt. go. hash. html. image. internal. io. iter. log. "
                     "maps. math. mime. net. os. path. reflect. regexp. runtime. slices. sort. "
                     "strconv. strings. sync. syscall. testing. text. time. type: unicode. vendor. "
                     "x_cgo_ aeshashbody memeqbody cmpbody indexbytebody gogo. gcWriteBarrier"),
    LIBRARY(GO_NAME, "golang.org. google.golang.org. go.uber.org. go.opentelemetry.io. gopkg.in."),
    LIBRARY(FILE, "/pkg/mod/ @v0. @v1. @v2."),
    /* Python */
    RUNTIME(NAME, "_Py PyEval_ PyObject_ PyRun_ Py_ pymain_ <built-in␣ <method␣'"),
    RUNTIME(MODULE, "python. python2 python3 libpython"),
    RUNTIME(FILE, "/lib/python2. /lib/python3. /lib64/python3. \\Python3"),
    RUNTIME(FILE_START, "<frozen threading.py runpy.py socket.py socketserver.py selectors.py "
                        "subprocess.py ssl.py queue.py contextlib.py functools.py copy.py "
                        "random.py asyncio/ concurrent/futures/ multiprocessing/ json/ logging/ "
                        "re/ importlib/ http/client.py http/server.py urllib/ collections/"),
    LIBRARY(FILE, "site-packages dist-packages"),
    LIBRARY(FILE_START,
            "django/ flask/ werkzeug/ sqlalchemy/ numpy/ pandas/ scipy/ torch/ requests/ urllib3/ "
            "gunicorn/ uvicorn/ starlette/ fastapi/ pydantic/ jinja2/ celery/"),
    /* JavaScript */
    RUNTIME(NAME, "v8:: node:: uv_ Builtins_ Builtin: BytecodeHandler: Stub: RegExp: js:: JS:: "
                  "mozilla:: blink::"),
    RUNTIME(MODULE, "node. libnode libv8"),
    RUNTIME(FILE_START,
            "node: internal/ ext: native␣ extensions:: self-hosted resource:// chrome:// "
            "chrome-extension:// moz-extension:// moz-src:// module.js bootstrap_node.js fs.js "
            "vm.js path.js events.js timers.js util.js net.js buffer.js _stream_"),
    LIBRARY(FILE, "node_modules //cdn. //cdnjs. //unpkg.com/ jquery react-dom"),
    /* .NET */
    RUNTIME(NAME,
            "System. Microsoft. Internal. mscorlib! UNMANAGED_CODE_TIME CPU_TIME [External␣Code]"),
    RUNTIME(MODULE, "System. Microsoft. mscorlib. coreclr. libcoreclr. clr.dll clrjit. libclrjit."),
    LIBRARY(NAME, "Newtonsoft. Serilog. Npgsql. Dapper. StackExchange. Grpc. UnityEngine."),
    /* Ruby */
    RUNTIME(NAME, "rb_ vm_exec vm_call"),
    RUNTIME(MODULE, "ruby. libruby"),
    RUNTIME(FILE, "/lib/ruby/"),
    RUNTIME(FILE_START, "<cfunc> <internal:"),
    LIBRARY(FILE, "/gems/"),

    RUNTIME(
        WAITS,
        "epoll_wait epoll_pwait poll ppoll select pselect kevent kevent64 accept accept4 nanosleep "
        "clock_nanosleep usleep sleep pause sigwait sigtimedwait wait wait_for_tstate_lock waitpid "
        "wait4 futex_wait futex_abstimed_wait_common futex_abstimed_wait_common64 "
        "futex_abstimed_wait_cancelable lll_lock_wait sem_wait pthread_cond_wait "
        "pthread_cond_timedwait pthread_join psynch_cvwait psynch_mutexwait semwait_signal "
        "ulock_wait workq_kernreturn mach_msg_trap mach_msg2_trap semaphore_wait_trap "
        "semaphore_timedwait_trap NtWaitForSingleObject NtWaitForMultipleObjects "
        "NtWaitForAlertByThreadId NtDelayExecution NtRemoveIoCompletion ZwWaitForSingleObject "
        "ZwWaitForAlertByThreadId runtime.gopark java.lang.Object.wait java.lang.Object.wait0 "
        "java.lang.Thread.sleep java.lang.Thread.sleep0 jdk.internal.misc.Unsafe.park "
        "sun.misc.Unsafe.park sun.nio.ch.EPoll.wait sun.nio.ch.Net.accept sun.nio.ch.Net.poll "
        "sun.nio.ch.KQueue.poll sun.nio.ch.EPollArrayWrapper.epollWait "
        "java.lang.ref.Reference.waitForReferencePendingList Kernel#sleep"),
    RUNTIME(IDLES, "(idle) IDLE intel_idle intel_idle_irq native_safe_halt pv_native_safe_halt "
                   "default_idle mwait_idle mwait_idle_with_hints acpi_idle_do_entry "
                   "acpi_safe_halt cpu_do_idle poll_idle cpuidle_enter_state cpuidle_idle_call"),
    {0},
};
