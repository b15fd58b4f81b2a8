package gridstress;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs a JVM program on many cases, each with its classes loaded anew. The protocol is described in
 * sys/unix/server.rs. Arguments: the folder of classes, and the main class.
 */
public final class Host {
    private static final int REQUEST_BYTES = 256;
    private static final long CLEAN = 0;
    private static final long FAILED = 1;
    private static final long LEFT_A_THREAD = -1;

    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static final InputStream INPUT = new FileInputStream(FileDescriptor.in);
    private static final OutputStream OUTPUT = new FileOutputStream(FileDescriptor.out);

    /** The program has called exit, so its later output and errors are ignored. */
    private static volatile boolean hasExited;
    private static volatile long status;

    private Host() {}

    /** The program's calls of System.exit come here. */
    public static synchronized void exit(int code) {
        if (!hasExited && code != 0) {
            status = FAILED;
        }
        hasExited = true;
        throw new Exit();
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        for (File file : new File(arguments[0]).listFiles()) {
            CLASSES.put(file.getName(), Files.readAllBytes(file.toPath()));
        }
        ThreadGroup group = new ThreadGroup("main") {
            @Override
            public void uncaughtException(Thread thread, Throwable error) {
                fail();
            }
        };
        try (InputStream requests = new FileInputStream("/proc/self/fd/198");
                OutputStream replies = new FileOutputStream("/proc/self/fd/199")) {
            ByteBuffer reply = ByteBuffer.allocate(24).order(ByteOrder.LITTLE_ENDIAN);
            byte[] request = new byte[REQUEST_BYTES];
            replies.write(reply.array());
            while (requests.read(request) == REQUEST_BYTES) {
                long began = System.nanoTime();
                long result = runCase(group, arguments[1], new String(request, StandardCharsets.UTF_8).split("\0"));
                replies.write(reply.putLong(0, result).putLong(8, (System.nanoTime() - began) / 1000).array());
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private static long runCase(ThreadGroup group, String mainClass, String[] arguments) throws InterruptedException {
        hasExited = false;
        status = CLEAN;
        // These are buffered as the JVM's own streams are, so that what a program fails to flush is lost here too.
        System.setIn(new BufferedInputStream(new Input()));
        System.setOut(new PrintStream(new BufferedOutputStream(new Output(), 128), true));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        Loader loader = new Loader();
        Thread main = new Thread(group, () -> {
            try {
                Method method = loader.loadClass(mainClass).getMethod("main", String[].class);
                method.setAccessible(true);
                method.invoke(null, (Object) arguments);
            } catch (InvocationTargetException | ClassNotFoundException | NoSuchMethodException | IllegalAccessException error) {
                fail();
            }
        }, "main");
        main.start();
        return awaitThreads(group) ? status : LEFT_A_THREAD;
    }

    private static synchronized void fail() {
        if (!hasExited) {
            status = FAILED;
        }
    }

    /** Waits as the JVM would before it ends, and says whether every thread is gone. */
    private static boolean awaitThreads(ThreadGroup group) throws InterruptedException {
        Thread[] threads = new Thread[64];
        int patienceAfterExit = 20;
        while (true) {
            int count = group.enumerate(threads);
            int index = 0;
            while (index < count && threads[index].isDaemon()) {
                index++;
            }
            if (index == count || patienceAfterExit == 0) {
                return count == 0;
            }
            threads[index].join(10);
            patienceAfterExit -= hasExited ? 1 : 0;
        }
    }

    private static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }

    private static final class Loader extends ClassLoader {
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = CLASSES.get(name);
            if (bytes == null) {
                return getParent().loadClass(name);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** Wraps standard input, so that a program which closes it leaves the real stream open for the next case. */
    private static final class Input extends InputStream {
        @Override
        public int read() throws IOException {
            return INPUT.read();
        }

        @Override
        public int read(byte[] bytes, int start, int length) throws IOException {
            return INPUT.read(bytes, start, length);
        }

        @Override
        public int available() throws IOException {
            return INPUT.available();
        }
    }

    private static final class Output extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
            if (!hasExited) {
                OUTPUT.write(bytes, start, length);
            }
        }
    }
}
