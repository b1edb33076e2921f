<?xml version="1.0"?>
<trace-query-result>
<node><schema name="time-profile"><col><mnemonic>time</mnemonic></col></schema>
<row><sample-time id="1">5000000</sample-time><thread id="2" fmt="Main Thread  0x47 (shop, pid: 4200)"><tid id="3">71</tid><process id="4" fmt="shop (4200)"><pid id="5">4200</pid></process></thread><process ref="4"/><weight id="6" fmt="1.00 ms">1000000</weight><backtrace id="7"><frame id="8" name="parse(Row&amp;)" addr="0x20"><binary id="9" name="shop"/><source line="30"><path id="10">src/parse.cc</path></source></frame><frame id="11" name="main" addr="0x10"><binary ref="9"/></frame></backtrace></row>
<row><sample-time id="12">6000000</sample-time><thread ref="2"/><weight ref="6"/><backtrace ref="7"/></row>
<row><sample-time id="13">7000000</sample-time><thread ref="2"/><weight ref="6"/><tagged-backtrace id="14"><backtrace id="15"><frame id="16" addr="0x99"/><frame ref="11"/></backtrace></tagged-backtrace></row>
<row><sample-time id="17">8000000</sample-time><thread ref="2"/><weight ref="6"/><sentinel/></row>
</node>
</trace-query-result>
