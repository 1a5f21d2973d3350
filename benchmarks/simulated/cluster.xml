<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- Nodes on one switch that never blocks. Their cores are as fast as this machine's. -->
  <cluster id="nodes" prefix="node-" suffix="" radical="0-1023" core="32" speed="1Gf"
           bw="100Gbps" lat="1us" loopback_bw="400Gbps" loopback_lat="200ns"/>
</platform>
