#include "parsers/formats/jfr/ember-jfr-kinds.h"

#include "model/profile/ember-label-names.h"

/* The earliest that a recording has is its default metric. */
const EmberJfrKind ember_jfr_kinds[] = {
    [JFR_KIND_EXECUTION] = {"jdk.ExecutionSample", EMBER_UNIT_SAMPLES,
                            .measure = EMBER_MEASURE_CPU},
    [JFR_KIND_CPU_TIME] = {"jdk.CPUTimeSample", EMBER_UNIT_SAMPLES, JFR_UNUSED, JFR_EXTRA_CPU_TIME,
                           .measure = EMBER_MEASURE_CPU},
    [JFR_KIND_WALL_CLOCK] = {"profiler.WallClockSample", EMBER_UNIT_SAMPLES, JFR_SAMPLES,
                             .measure = EMBER_MEASURE_WALL},
    [JFR_KIND_NATIVE] = {"jdk.NativeMethodSample", EMBER_UNIT_SAMPLES},
    {"jdk.ObjectAllocationSample", EMBER_UNIT_BYTES, JFR_WEIGHT,
     .measure = EMBER_MEASURE_ALLOCATED},
    /* The one object that is recorded stands for the whole buffer that it began. */
    {"jdk.ObjectAllocationInNewTLAB", EMBER_UNIT_BYTES, JFR_TLAB_SIZE, JFR_EXTRA_ALLOCATION},
    {"jdk.ObjectAllocationOutsideTLAB", EMBER_UNIT_BYTES, JFR_ALLOCATION_SIZE,
     JFR_EXTRA_ALLOCATION},
    {"profiler.LiveObject", EMBER_UNIT_BYTES, JFR_ALLOCATION_SIZE, .measure = EMBER_MEASURE_IN_USE},
    {"profiler.Malloc", EMBER_UNIT_BYTES, JFR_SIZE, JFR_EXTRA_MALLOC},
    {"jdk.JavaMonitorEnter", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .measure = EMBER_MEASURE_LOCKS,
     .state = EMBER_STATE_BLOCKED},
    {"jdk.ThreadPark", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_PARKED},
    {"profiler.NativeLock", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_BLOCKED},
    {"jdk.JavaMonitorWait", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_WAITING},
    {"jdk.ThreadSleep", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_SLEEPING},
    {"jdk.VirtualThreadPinned", EMBER_UNIT_NANOSECONDS, JFR_DURATION},
    {"jdk.SocketRead", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_IO},
    {"jdk.SocketWrite", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_IO},
    {"jdk.FileRead", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_IO},
    {"jdk.FileWrite", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_IO},
    {"jdk.FileForce", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_IO},
    {"jdk.MethodTrace", EMBER_UNIT_NANOSECONDS, JFR_DURATION, JFR_EXTRA_CALL},
    {"jdk.JavaExceptionThrow", EMBER_UNIT_COUNT},
    {"jdk.JavaErrorThrow", EMBER_UNIT_COUNT},
    {"jdk.ActiveSetting", .extra = JFR_EXTRA_SETTING},
    {"profiler.Free", .extra = JFR_EXTRA_FREE},
    {"jdk.CPUTimeSamplesLost", .extra = JFR_EXTRA_LOST},
};

G_STATIC_ASSERT(G_N_ELEMENTS(ember_jfr_kinds) == JFR_N_KINDS);
