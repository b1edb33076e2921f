// The yardstick for JFR: reads every event with the JDK's own reader, and does nothing with it.
// usage: java ReadRecording FILE
import java.nio.file.Path;
import jdk.jfr.consumer.RecordingFile;

public class ReadRecording {
    public static void main(String[] arguments) throws Exception {
        try (RecordingFile file = new RecordingFile(Path.of(arguments[0]))) {
            while (file.hasMoreEvents())
                file.readEvent();
        }
    }
}
