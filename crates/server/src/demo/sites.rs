//! The demo's customers. Every name and place is invented, the postcodes are in an unused area,
//! and the phone numbers are from the range that is reserved for fiction.

pub struct Site {
    pub customer: &'static str,
    pub address: &'static str,
    pub access_notes: &'static str,
}

const fn site(customer: &'static str, address: &'static str, access_notes: &'static str) -> Site {
    Site {
        customer,
        address,
        access_notes,
    }
}

/// The nth site's phone number is 07700 900100 plus n.
#[rustfmt::skip]
pub const SITES: [Site; 12] = [
    site("Placeholder House", "1 Specimen Square, Exampleton ZZ1 1AA",
         "Sign in at reception. The plant room is in basement 2, where there is no signal."),
    site("The Imaginary Hotel", "48 Figment Parade, Exampleton ZZ1 4BD",
         "Use the staff door by the loading bay. No drilling before 10:00."),
    site("Mockford Primary School", "Pretend Lane, Mockford ZZ3 2EF",
         "Bring photo ID. The caretaker escorts all visitors."),
    site("Sample Street Surgery", "12 Sample Street, Exampleton ZZ2 7GH",
         "Park in bay 4. Keep the corridor clear for wheelchairs."),
    site("Notional Logistics", "Unit 9, Makebelieve Trading Estate, Mockford ZZ3 9JL",
         "Hi-vis and boots beyond the gatehouse. Ask for a roof permit."),
    site("Fable Court Apartments", "Fable Court, Storybook Road, Exampleton ZZ2 3NP",
         "The concierge holds the keys until 17:00."),
    site("Nonesuch Leisure Centre", "Daydream Park, Upper Fibbing ZZ4 1QR",
         "Overshoes at the poolside. The duty manager has the plant room fob."),
    site("Hypothetical Insurance", "200 Conjecture Way, Exampleton ZZ1 8ST",
         "Security needs the van's registration. The goods entrance is at the rear."),
    site("Tall Tale Library", "3 Fiction Row, Upper Fibbing ZZ4 5UW",
         "Ring the side bell before opening time. Keep noise down near the reading room."),
    site("Mirage Garden Care Home", "27 Mirage Gardens, Mockford ZZ3 6XY",
         "Tell the nurse in charge before isolating anything."),
    site("Whimsy Works Studios", "The Old Mill, Whimsy Wharf, Exampleton ZZ2 2AB",
         "The yard gate is narrow: fold the mirrors. Stairs only above the third floor."),
    site("Phantom Arcade", "5 Illusion Walk, Upper Fibbing ZZ4 8DE",
         "Report to the centre office. Barriers are kept behind the service desk."),
];
