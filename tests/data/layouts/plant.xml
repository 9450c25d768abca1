<?xml version="1.0" encoding="UTF-8"?>
<model version="7.0.0" name="plant">
  <point name="A" positionX="0" positionY="0" vehicleOrientationAngle="NaN" type="PARK_POSITION"/>
  <point name="B" positionX="5000" positionY="0" vehicleOrientationAngle="90" type="HALT_POSITION">
    <vehicleEnvelope key="k"><vertex x="4000" y="-1000"/><vertex x="8000" y="-1000"/><vertex x="8000" y="3000"/></vehicleEnvelope>
  </point>
  <point name="C" positionX="10000" positionY="5000" type="HALT_POSITION">
    <maxVehicleBoundingBox length="1200" width="900" height="2000"/>
    <vehicleEnvelope key="k"><vertex x="7000" y="1000"/><vertex x="11000" y="1000"/><vertex x="11000" y="6000"/></vehicleEnvelope>
  </point>
  <path name="AB" sourcePoint="A" destinationPoint="B" length="6000" maxVelocity="1000" maxReverseVelocity="400" locked="false">
    <peripheralOperation name="Open" locationName="Gate" completionRequired="true" executionTrigger="AFTER_ALLOCATION"/>
  </path>
  <path name="BC" sourcePoint="B" destinationPoint="C" length="1" maxVelocity="800" maxReverseVelocity="0" locked="false">
    <pathLayout connectionType="BEZIER"><controlPoint x="155" y="0"/><controlPoint x="200" y="-45"/></pathLayout>
  </path>
  <path name="CA" sourcePoint="C" destinationPoint="A" length="1" maxVelocity="800" maxReverseVelocity="0" locked="false"/>
  <path name="CB" sourcePoint="C" destinationPoint="B" length="1" maxVelocity="800" maxReverseVelocity="0" locked="true"/>
  <locationType name="Dock"><allowedOperation name="Load cargo"/><allowedOperation name="Unload cargo"/><allowedOperation name="CHARGE"/></locationType>
  <location name="In" type="Dock"><link point="B"><allowedOperation name="Unload cargo"/></link></location>
  <location name="Out" type="Dock"><link point="C"/></location>
  <block name="Yard" type="SAME_DIRECTION_ONLY"><member name="CA"/><member name="Out"/></block>
  <visualLayout name="View" scaleX="50.0" scaleY="50.0"/>
</model>
