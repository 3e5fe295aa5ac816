# Synthesises, places and routes the core by itself, and writes Vivado's reports to the current folder.
#
#   vivado -mode batch -source fpga/vivado.tcl -tclargs PART PERIOD_NS [PARAMETER=VALUE...]
#   vivado -mode batch -source fpga/vivado.tcl -tclargs xc7a200tfbg676-3 5.0 Fast=1
#
# UNTESTED: neither this script nor the core has been through Vivado.

set parameters [lassign $argv part period]
if {$period eq ""} {
  error "the arguments are PART PERIOD_NS \[PARAMETER=VALUE...\]"
}

set folder [file dirname [file normalize [info script]]]
set file_list [open $folder/kyber_accel.f]
foreach name [read $file_list] {
  read_verilog -sv [list $folder/$name]
}
close $file_list

set generics {}
foreach parameter $parameters {
  lappend generics -generic $parameter
}
synth_design -top kyber_accel -part $part -mode out_of_context {*}$generics
create_clock -name aclk -period $period [get_ports aclk]

opt_design
place_design
phys_opt_design
route_design

report_utilization -hierarchical -file kyber_accel_utilization.txt
report_timing_summary -file kyber_accel_timing.txt
