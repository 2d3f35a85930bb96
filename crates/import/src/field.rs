//! What a column can mean, and what people and other products call it.

use crate::text;
use jobsheet_domain::Field as Detail;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

macro_rules! fields {
    ($($field:ident $name:literal $aliases:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Field {
            $($field,)*
        }

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$field,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$field => $name,)*
                }
            }

            /// The [keys](text::key) of its column's likely names, the likeliest first.
            pub(crate) fn aliases(self) -> impl Iterator<Item = &'static str> {
                match self {
                    $(Self::$field => $aliases.split_whitespace(),)*
                }
            }
        }
    };
}

fields! {
    Id "jobsheet_id" "jobsheetid",
    Reference "reference" "reference ref jobreference jobref jobnumber jobno generatedjobid jobid
        workordernumber workorderno workorderid workorder wonumber ordernumber ticketnumber",
    Title "title" "title jobtitle subject summary jobname shorttext task job",
    Status "status" "status jobstatus",
    Urgent "urgent" "urgent isurgent priority",
    Customer "customer" "customer customername client clientname companyname company accountname",
    Phone "phone" "phone phonenumber customerphone clientphone contactphone telephone tel mobile",
    Address "address" "address jobaddress siteaddress serviceaddress servicestreet street
        streetaddress addressline1 address1",
    City "city" "city servicecity town",
    Region "region" "servicestate serviceprovince county province",
    Postcode "postcode" "postcode postalcode zip zipcode servicezip",
    Asset "asset" "asset assetname equipment",
    Description "description" "description jobdescription details instructions notes",
    AccessNotes "access_notes" "accessnotes access accessinstructions",
    Engineer "engineer" "engineer engineeremail engineername engineers technician assignedto
        assignee visitsassignedto assignedemployees",
    Start "start" "start scheduledstart startdatetime starts scheduled when",
    StartDate "start_date" "startdate scheduledstartdate jobscheduledstartdate scheduleddate
        visitdate jobdate date",
    StartTime "start_time" "starttime scheduledstarttime scheduledtime time",
    End "end" "end scheduledend enddatetime ends finish",
    EndDate "end_date" "enddate scheduledenddate jobscheduledenddate",
    EndTime "end_time" "endtime scheduledendtime finishtime",
    Duration "duration" "duration durationminutes durationmins durationmin durationinminutes
        minutes mins durationhours durationhrs hours",
}

impl Field {
    /// The fields that say when a visit starts, and when it ends.
    pub(crate) const STARTS: [Self; 3] = [Self::Start, Self::StartDate, Self::StartTime];
    pub(crate) const ENDS: [Self; 3] = [Self::End, Self::EndDate, Self::EndTime];
}

impl From<Detail> for Field {
    fn from(detail: Detail) -> Self {
        match detail {
            Detail::Title => Self::Title,
            Detail::Customer => Self::Customer,
            Detail::Phone => Self::Phone,
            Detail::Address => Self::Address,
            Detail::AccessNotes => Self::AccessNotes,
            Detail::Description => Self::Description,
            Detail::Reference => Self::Reference,
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Field {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let is_named = |field: &Self| text::key(field.name()) == text::key(name);
        Self::ALL.iter().copied().find(is_named).ok_or_else(|| {
            let names = Vec::from_iter(Self::ALL.iter().map(|field| field.name()));
            format!("{name:?} is not one of the fields {}", names.join(", "))
        })
    }
}
